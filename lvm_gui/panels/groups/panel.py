"""The Groups panel: choose a variable and a view, and follow any share to its sentences."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from lvm_core.analysis.groups import Groups, compare_groups, grouping_variables, is_audited
from lvm_core.corpus.corpus import Corpus
from lvm_core.progress import Progress
from lvm_core.tables.groups import basis_of
from lvm_gui.panels.groups import figures
from lvm_gui.panels.groups.audit_card import AuditCard
from lvm_gui.panels.groups.charts import ShareMap, TimeLine
from lvm_gui.panels.groups.figures import DOCUMENTS_A_PAGE, Figure, Shape
from lvm_gui.reader.guide import CodebookGuide
from lvm_gui.theme import theme
from lvm_gui.widgets.bars import Bar, BarChart
from lvm_gui.widgets.basics import Choice, box, button, column, label, row, say
from lvm_gui.widgets.links import LinkedView
from lvm_gui.widgets.panel import NEEDS_DOCUMENTS, Need, Panel
from lvm_gui.widgets.segments import Switch
from lvm_gui.wording import tuning_note
from lvm_gui.workspace import Workspace

CATEGORIES_A_PAGE = 9
"""As many as a heat map can name and number at the panel's usual width."""
_SCOPES = [("Intervals for these documents", False), ("Intervals for documents like these", True)]


class View(Enum):
    SHARES = "Shares"
    DIFFERENCES = "Differences"
    DOCUMENTS = "Documents"


class Counted(NamedTuple):
    corpus: Corpus
    variables: list[str]
    groups: Groups
    basis: str


class GroupsPanel(Panel):
    hidden_when_blind = False  # An audit's progress stays on view, though the shares do not.

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._counted: Counted | None = None
        self._figure: Figure | None = None
        self._general: bool | None = None
        """The user's choice of scope. Until they make one, it is the one that has intervals."""
        self.card = AuditCard(workspace)
        self.view = Switch(self.invalidate, [(view.value, view) for view in View])
        self.variable = _named("Variable", Choice(self.invalidate))
        self.scope = _named("Scope of the intervals", Choice(self._choose_scope, _SCOPES))
        self.category, self.page, self.first, self.second = (
            _named(name, Choice(self._draw)) for name in ("Category", "Page", "First group", "Second group")
        )
        self.as_table = button(
            "Table", self._show_figure, tip="The same figures, to read by keyboard or to copy."
        )
        self.as_table.setCheckable(True)
        self.bars, self.time_line, self.heat_map = BarChart("Shares"), TimeLine("Shares"), ShareMap("Shares")
        for chart in self.bars, self.time_line, self.heat_map:
            chart.chosen.connect(self._follow)
            chart.hide()
        self.table, self.notes = LinkedView(workspace, fit=True), label(role="muted")
        self._hidden = label("The shares are hidden while you code blind.", "muted")
        self._key = label(role="muted")
        self._minus = label("minus", "muted", wrap=False)
        controls = [
            row(self.variable, self.page, self.category, self.as_table),
            row(self.first, self._minus, self.second),
        ]
        self.guide = CodebookGuide(workspace)
        for line in controls:
            for at in range(line.count()):
                line.setStretch(at, isinstance((item := line.itemAt(at)) and item.widget(), Choice))
        shown = self._key, self.bars, self.time_line, self.heat_map, self.table, self.scope, self.notes
        self._shares = box(column(self.view, *controls, *shown, spacing=6))
        body = column(self.card, self._hidden, self.guide, self._shares)
        body.setStretchFactor(self.guide, 1)
        body.addStretch()
        self.set_body(body, scrolls=True)
        workspace.opened.connect(self._forget)

    def lacks(self) -> Need | None:
        corpus = self.workspace.corpus
        if not len(corpus):
            return NEEDS_DOCUMENTS
        if corpus.categories and corpus.codings:
            return None
        if self.workspace.results and not self.workspace.results.categories:
            return Need("Shares need a codebook.", "Codebook…", "codebook")
        return self.lacks_model()

    def refresh(self) -> None:
        workspace = self.workspace
        self._shares.setVisible(not workspace.blind and self._counted is not None)
        self._hidden.setVisible(workspace.blind)
        self.guide.setVisible(workspace.blind)
        if workspace.blind:
            workspace.tasks.cancel(self)
            self.card.refresh()
            self.guide.refresh()
            return
        project, results, chosen = workspace.project, workspace.results, self.variable.value
        fresh, view = self._counted is None, self.view.value
        general = not is_audited(project) if self._general is None else self._general

        def count(progress: Progress) -> Counted:
            variables = grouping_variables(project.corpus)
            variable = chosen if chosen in variables else None
            if variable is None and variables and (fresh or view is View.DIFFERENCES):
                variable = variables[0]
            groups = compare_groups(project, results, variable, general, progress)
            return Counted(project.corpus, variables, groups, " ".join(basis_of(project, groups)))

        workspace.tasks.start(count, self._offer_choices, key=self, owner=self)

    def _forget(self) -> None:
        self._counted = self._general = None
        self.view.choose(View.SHARES)
        self.invalidate()

    def _choose_scope(self) -> None:
        self._general = self.scope.value
        self.invalidate()

    def _offer_choices(self, counted: Counted) -> None:
        self._counted, groups = counted, counted.groups
        self.card.refresh(counted.basis, bool(groups.uncorrected.any()))
        self.view.offer(View.DIFFERENCES, bool(counted.variables))
        view = self.view.value
        whole = [("Whole corpus", None)] * (view is not View.DIFFERENCES)
        self.variable.offer([*whole, *((f"By {name}", name) for name in counted.variables)])
        self.variable.choose(groups.variable)
        self.scope.choose(groups.general)
        self.category.offer(_category_choices([category.name for category in groups.categories]))
        count = len(counted.corpus.units.documents)
        self.page.offer(
            (f"{start + 1:,} to {min(start + DOCUMENTS_A_PAGE, count):,} of {count:,}", page)
            for page, start in enumerate(range(0, count, DOCUMENTS_A_PAGE))
        )
        for choice in self.first, self.second:
            choice.offer((name, name) for name in groups.names)
        if self.first.value == self.second.value:
            self.second.choose(next((name for name in groups.names if name != self.first.value), None))
        for widget, visible in (
            (self.variable, view is not View.DOCUMENTS),
            (self.scope, view is not View.DOCUMENTS),
            (self.page, view is View.DOCUMENTS and count > DOCUMENTS_A_PAGE),
            (self.category, view is View.DOCUMENTS or (view is View.SHARES and groups.variable is not None)),
            *((part, view is View.DIFFERENCES) for part in (self.first, self._minus, self.second)),
        ):
            widget.setVisible(visible)
        self._draw()

    def _draw(self) -> None:
        assert self._counted
        groups, corpus, view = self._counted.groups, self._counted.corpus, self.view.value
        columns, page, pair = (
            self.category.value,
            self.page.value,
            (self.first.currentIndex(), self.second.currentIndex()),
        )

        def work(_: Progress) -> Figure:
            if view is View.DOCUMENTS:
                return figures.documents(corpus, groups, columns, page)
            if view is View.DIFFERENCES:
                return figures.differences(groups, *pair)
            return figures.shares(groups, columns if groups.variable else range(len(groups.categories)))

        def done(figure: Figure) -> None:
            self._figure = figure
            self._show_figure()

        self.workspace.tasks.start(work, done, key=(self, "figure"), owner=self)

    def _show_figure(self) -> None:
        if (figure := self._figure) is None or self.workspace.blind:
            return
        shape = None if self.as_table.isChecked() else figure.shape
        widgets: dict[Shape | None, QWidget] = {
            None: self.table,
            Shape.BARS: self.bars,
            Shape.TIME_LINE: self.time_line,
            Shape.HEAT_MAP: self.heat_map,
        }
        self._shares.show()
        for own, widget in widgets.items():
            widget.setVisible(own is shape)
        notes = [self._counted.basis] if self._counted and self.card.isHidden() else []
        notes += figure.notes
        key = zip(figure.tags, figure.series, strict=True) if shape is Shape.HEAT_MAP else ()
        say(self._key, "  ·  ".join(f"{tag}\N{NO-BREAK SPACE}{name}" for tag, name in key))
        if shape is None:
            self.table.show_linked(figure.linked)
            notes += [note for note in figure.linked.table.notes if note not in notes]
        elif shape is Shape.BARS:
            self.bars.show_bars(figure.names, self._bars_of(figure), figure.title, figure.form)
        elif shape is Shape.TIME_LINE:
            self.time_line.show_figure(figure, self._colour(figure, 0, 0))
        else:
            self.heat_map.show_figure(figure)
        if self._counted and self._counted.groups.by_model.any():
            notes += filter(None, [tuning_note(self.workspace.results)])
        say(self.notes, " ".join([*notes, "Click a figure to read its sentences."]))

    def _bars_of(self, figure: Figure) -> list[list[Bar]]:
        count = len(figure.series)

        def bar(line: int, at: int) -> Bar:
            value, low, high = figure.values.at(line, at)
            colour = self._colour(figure, line, at, alpha=1 - 0.65 * at / count)
            return Bar(value, colour, low, high, figure.series[at] if count > 1 else "")

        return [[bar(line, at) for at in range(count)] for line in range(len(figure.names))]

    def _colour(self, figure: Figure, line: int, at: int, alpha: float = 1.0) -> QColor:
        assert self._counted
        return theme.category(self._counted.groups.categories[figure.link_at(line, at).column or 0], alpha)

    def _follow(self, line: int, at: int) -> None:
        if self._figure:
            self._figure.link_at(line, at).follow(self.workspace)


def _category_choices(names: Sequence[str]) -> list[tuple[str, Sequence[int]]]:
    """All of them, a page at a time, and then each alone."""
    pages = [
        range(len(names))[start : start + CATEGORIES_A_PAGE]
        for start in range(0, len(names), CATEGORIES_A_PAGE)
    ]
    several = [
        ("All categories" if len(pages) == 1 else f"Categories {page.start + 1} to {page.stop}", page)
        for page in pages
        if len(page) > 1
    ]
    return [*several, *((name, (number,)) for number, name in enumerate(names))]


def _named(name: str, choice: Choice) -> Choice:
    choice.setAccessibleName(name)
    return choice
