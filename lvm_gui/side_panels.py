"""The tabs on the right. A panel's module is imported, in the background, when its tab is first shown."""

from pkgutil import resolve_name

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from lvm_gui.widgets.basics import column
from lvm_gui.widgets.panel import Panel
from lvm_gui.workspace import Workspace

PANELS = {
    "Why": "why.panel:WhyPanel",
    "Metrics": "metrics.panel:MetricsPanel",
    "Agreement": "agreement.panel:AgreementPanel",
    "Errors": "errors.panel:ErrorsPanel",
    "Words": "words.panel:WordsPanel",
    "Groups": "groups.panel:GroupsPanel",
    "Attributes": "attributes.panel:AttributesPanel",
}


class SidePanels(QTabWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.panels: dict[str, Panel] = {}
        self.setUsesScrollButtons(False)
        self.setDocumentMode(True)
        self.tabBar().setExpanding(True)
        for title in PANELS:
            holder = QWidget()
            holder.setLayout(column())
            self.addTab(holder, title)
        self.currentChanged.connect(self._load)
        workspace.opened.connect(self._load)  # Opening a study cancels every task, this one too.
        workspace.phrase_chosen.connect(lambda: self.show_panel("Attributes"))

    def show_panel(self, title: str) -> None:
        self.show()
        self.setCurrentIndex(list(PANELS).index(title))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._load()

    def _load(self) -> None:
        if self.isVisible():
            self._build(self.tabText(self.currentIndex()))

    def _build(self, title: str) -> None:
        holder = self.widget(list(PANELS).index(title))

        def build(kind: type[Panel]) -> None:
            if title not in self.panels and holder and (layout := holder.layout()) is not None:
                self.panels[title] = kind(self._workspace)
                layout.addWidget(self.panels[title])

        if title not in self.panels:
            name = f"lvm_gui.panels.{PANELS[title]}"
            self._workspace.tasks.start(lambda _: resolve_name(name), build, key=name, owner=self)
