"""Where each category stands, and the one thing to do next for it."""

from collections import Counter

from PySide6.QtWidgets import QWidget

from lvm_core.corpus.codebook import Category
from lvm_core.study.results import Results
from lvm_core.study.standing import Stage, Standing, Step, standings
from lvm_core.tables.table import Cell, ResultTable
from lvm_core.wording import counted
from lvm_gui.steps import STEP_NAMES, take_step
from lvm_gui.widgets.basics import button, column, label, row
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

_STEP = 2
_ABOUT = (
    "Until a category has been checked, the model’s codes are suggestions. "
    "Review finds examples quickly, and teaches the model. Only a random sample, coded blind, can check it."
)


class StandingsPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: list[tuple[Category, Standing]] = []
        self.headline, self.table = label(role="title"), TableView(fit=True)
        self.sample = button(
            "Code a random sample blind", lambda: workspace.requested.emit("sample"), "primary"
        )
        self.table.chosen.connect(self._follow)
        self.setLayout(column(self.headline, label(_ABOUT, "muted"), row(self.sample, None), self.table))

    def refresh(self, results: Results, columns: tuple[int, ...]) -> None:
        categories = results.corpus.categories
        own = [place for place in columns if place < len(categories)]
        self._workspace.tasks.start(
            lambda _: standings(results.project, results),
            lambda found: self._show([(categories[place], found[place]) for place in own]),
            key=self,
            owner=self,
        )

    def _show(self, shown: list[tuple[Category, Standing]]) -> None:
        self._shown = shown
        checked = Counter(standing.stage for _, standing in shown)[Stage.CHECKED]
        some = f"{checked:,} of {counted(len(shown), 'category')} checked"
        self.headline.setText(some if checked else "Not checked yet")
        self.sample.setVisible(not shown or any(standing.step != Step.NONE for _, standing in shown))
        rows = [
            [Cell(category.name), Cell(own.summary), Cell(STEP_NAMES.get(own.step, "–"), reason=own.advice)]
            for category, own in shown
        ]
        self.table.show_table(
            ResultTable("Next steps", ["Category", "Where it stands", "Next"], rows),
            categories=[category for category, _ in shown],
            is_link=lambda line, place: place == _STEP and shown[line][1].step in STEP_NAMES,
        )
        self.table.setVisible(bool(shown))

    def _follow(self, line: int, place: int) -> None:
        category, standing = self._shown[line]
        ids = [own.id for own in self._workspace.corpus.categories]
        if place == _STEP and category.id in ids:
            take_step(self._workspace, standing.step, ids.index(category.id))
