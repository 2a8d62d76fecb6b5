"""Counts of errors and disputes, each leading to its text."""

from lvm_core.analysis.model_coders import model_coder, model_names
from lvm_core.corpus.codebook import outline
from lvm_core.evaluation.folds import lacks_documents
from lvm_core.progress import Progress
from lvm_core.tables.levels import levels
from lvm_gui.panels.errors import tables
from lvm_gui.widgets.basics import Choice, column, label, say
from lvm_gui.widgets.links import LinkedTable, LinkedView
from lvm_gui.widgets.panel import NEEDS_DOCUMENTS, Need, Panel
from lvm_gui.widgets.segments import Switch
from lvm_gui.workspace import Workspace

_VIEWS = [
    ("Categories", None),
    ("Triggers", tables.by_trigger),
    ("Confusions", tables.by_confusion),
    ("Documents", tables.by_document),
]


class ErrorsPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.view, self.category = Switch(self.invalidate, _VIEWS), Choice(self.invalidate)
        self.model, self.level = Choice(self.invalidate), Choice(self.invalidate)
        for choice, name in (self.category, "Category"), (self.model, "Model"), (self.level, "Categories"):
            choice.setAccessibleName(name)
        self.table, self._note = LinkedView(workspace), label(role="muted")
        self.warning = label(role="warning")
        body = column(self.model, self.view, self.level, self.category, self.warning, self.table, self._note)
        body.setStretchFactor(self.table, 1)
        body.addStretch()
        self.set_body(body)

    def lacks(self) -> Need | None:
        corpus = self.workspace.corpus
        if not len(corpus):
            return NEEDS_DOCUMENTS
        models = model_names(self.workspace.project, self.workspace.results)
        if models and not corpus.truth_coders():
            return Need("Errors are found against hand codes, and there are none yet.", "Code blind", "blind")
        return None if models or len(corpus.humans) > 1 else self.lacks_model()

    def refresh(self) -> None:
        project, results = self.workspace.project, self.workspace.results
        corpus, models = project.corpus, model_names(project, results)
        self.model.offer((name, name) for name in models)
        name = self.model.value
        imported = models.get(name) is not None
        self.model.setVisible(imported or len(models) > 1)
        self.view.setVisible(bool(models))
        self.view.offer(tables.by_trigger, not imported)
        self.view.offer(tables.by_document, not lacks_documents(corpus))
        if not models:
            self.view.choose(None)
        tree = [
            ("    " * depth + corpus.categories[own].name, own) for own, depth in outline(corpus.categories)
        ]
        self.category.offer([("All categories", None), *tree])
        self.level.offer(levels(corpus.categories))
        view, chosen, columns = self.view.value, self.category.value, self.level.value
        self.category.setVisible(view is not None)
        self.level.setVisible(view is None and self.level.count() > 1)

        def work(progress: Progress) -> tuple[LinkedTable, list[str]]:
            model = model_coder(project, results, name)
            table = (
                view(corpus, model, chosen, progress) if view else tables.by_category(corpus, model, columns)
            )
            return table, model.cautions if model else []

        self.workspace.tasks.start(work, lambda found: self._show(*found), key=self, owner=self)

    def _show(self, linked: LinkedTable, cautions: list[str]) -> None:
        say(self.warning, " ".join(cautions))
        self.table.show_linked(linked)
        self.table.setMaximumHeight(self.table.whole_height())
        hint = f"Click a count to read its {self.workspace.corpus.unit_name}s."
        self._note.setText(" ".join([*linked.table.notes, hint]))
