"""The Agreement panel: the coders among themselves, and the model as one more coder."""

from lvm_core.analysis.model_coders import model_names
from lvm_gui.panels.agreement.coders import CodersPage
from lvm_gui.panels.agreement.findings import Agreements, find
from lvm_gui.panels.agreement.model import ModelPage
from lvm_gui.widgets.basics import column
from lvm_gui.widgets.panel import NEEDS_DOCUMENTS, Need, Panel
from lvm_gui.widgets.segments import Segments
from lvm_gui.workspace import Workspace


class AgreementPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.coders, self.model = CodersPage(workspace), ModelPage(workspace)
        self.segments = Segments({"Between coders": self.coders, "Model and human": self.model})
        self.set_body(column(self.segments), scrolls=True)
        self.coders.explained.connect(lambda: self.scroll_to(self.coders.disputes))
        workspace.opened.connect(self.segments.hide)
        self.segments.hide()

    def lacks(self) -> Need | None:
        if not len(self.workspace.corpus):
            return NEEDS_DOCUMENTS
        corpus = self.workspace.corpus
        if len(corpus.humans) > 1 or (corpus.humans and model_names(self.workspace.project, None)):
            return None
        return Need(
            f"Agreement needs two people to code the same {corpus.unit_name}s, each without seeing the "
            "other’s codes or the model’s. Have a second coder code some here, or add their coded table. "
            "A language model’s codes can be added too.",
            "Code blind",
            "blind",
        )

    def refresh(self) -> None:
        project, results = self.workspace.project, self.workspace.results
        self.workspace.tasks.start(
            lambda progress: find(project, results, progress), self._show, key="agreement", owner=self
        )

    def _show(self, findings: Agreements) -> None:
        self.coders.show_findings(findings)
        self.model.show_findings(findings)
        self.segments.show()
