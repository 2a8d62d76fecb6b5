"""The map of the corpus."""

from lvm_gui.search.grids import Together, Where
from lvm_gui.search.uncoded import Uncoded
from lvm_gui.widgets.basics import button, column, label, row
from lvm_gui.widgets.panel import NEEDS_DOCUMENTS, Need, Panel
from lvm_gui.widgets.segments import Switch
from lvm_gui.workspace import Workspace


class CorpusMap(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.together, self.where, self.uncoded = Together(workspace), Where(workspace), Uncoded(workspace)
        pages = {"Together": self.together, "Where": self.where, "Uncoded": self.uncoded}
        self._pages_of_map = [*pages.values()]
        self.switch = Switch(self.refresh, pages.items())
        if not workspace.categories:
            self.switch.choose(self.uncoded)
        close = button("Back to the text", lambda: workspace.requested.emit("map"), "link")
        top = row(label("Map", "title", wrap=False), None, self.switch, None, close)
        self.set_body(column(top, *pages.values()))

    def lacks(self) -> Need | None:
        return None if len(self.workspace.corpus) else NEEDS_DOCUMENTS

    def refresh(self) -> None:
        for page in self._pages_of_map:
            page.setVisible(page is self.switch.value)
        self.switch.value.refresh()
