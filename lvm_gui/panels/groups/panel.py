"""The Groups panel: choose a variable and a view, and follow any share to its text."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from lvm_core.analysis.groups import Groups, compare_groups
from lvm_core.analysis.model_coders import model_coder, model_names
from lvm_core.analysis.variables import MAX_GROUPS, fewest_first, grouping_variables, weight_variables
from lvm_core.corpus.codebook import Codebook, outline
from lvm_core.corpus.corpus import Corpus
from lvm_core.progress import Progress
from lvm_core.tables.groups import advice_of, basis_of
from lvm_core.tables.levels import READABLE, levels
from lvm_gui.panels.groups import figures
from lvm_gui.panels.groups.audit_card import AuditCard
from lvm_gui.panels.groups.charts import ShareMap, TimeLine
from lvm_gui.panels.groups.figures import DOCUMENTS_A_PAGE, MAX_BARS_IN_A_ROW, Figure, Shape
from lvm_gui.reader.guide import CodebookGuide
from lvm_gui.theme import theme
from lvm_gui.widgets.bars import Bar, BarChart
from lvm_gui.widgets.basics import Choice, box, button, column, label, row, say
from lvm_gui.widgets.links import LinkedView
from lvm_gui.widgets.panel import NEEDS_DOCUMENTS, Need, Panel
from lvm_gui.widgets.segments import Switch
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
    crossable: list[str]
    """Those that make few enough groups together with the first."""
    weights: list[str]
    models: list[str]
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
        self.variable, self.crossed, self.weight, self.model = (
            _named(name, Choice(self.invalidate))
            for name in ("Variable", "Second variable", "Weights", "Model")
        )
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
            row(self.variable, self.crossed),
            row(self.first, self._minus, self.second),
            row(self.page, self.category, self.as_table),
        ]
        self.guide = CodebookGuide(workspace)
        for line in controls:
            for at in range(line.count()):
                line.setStretch(at, isinstance((item := line.itemAt(at)) and item.widget(), Choice))
        shown = self._key, self.bars, self.time_line, self.heat_map, self.table
        options = self.scope, self.weight, self.model
        self._shares = box(column(self.view, *controls, *shown, *options, self.notes, spacing=6))
        body = column(self.card, self._hidden, self.guide, self._shares)
        body.setStretchFactor(self.guide, 1)
        body.addStretch()
        self.set_body(body, scrolls=True)
        workspace.opened.connect(self._forget)

    def lacks(self) -> Need | None:
        corpus = self.workspace.corpus
        if not len(corpus):
            return NEEDS_DOCUMENTS
        if self.workspace.results and self.workspace.results.run.previewed is not None:
            return Need("Shares follow once the model has read the whole corpus.")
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
        project, results, general = workspace.project, workspace.results, self._general
        first, second, weight, model = (
            own.value for own in (self.variable, self.crossed, self.weight, self.model)
        )
        needs_variable = self._counted is None or self.view.value is View.DIFFERENCES

        def count(progress: Progress) -> Counted:
            corpus = project.corpus
            variables, weights = fewest_first(corpus, grouping_variables(corpus)), weight_variables(corpus)
            by = [first] if first in variables else variables[:needs_variable]
            crossable = [name for name in variables if by and _can_cross(corpus, by[0], name)]
            groups = compare_groups(
                project,
                model_coder(project, results, model),
                by + [second] * (second in crossable),
                weight=weight if weight in weights else None,
                general=general,
                progress=progress,
            )
            models, basis = list(model_names(project, results)), " ".join(basis_of(project, groups))
            return Counted(corpus, variables, crossable, weights, models, groups, basis)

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
        self.view.offer(View.DIFFERENCES, bool(counted.variables))
        view = self.view.value
        whole = [("Whole corpus", None)] * (view is not View.DIFFERENCES)
        self.variable.offer([*whole, *((f"By {name}", name) for name in counted.variables)])
        self.variable.choose(next(iter(groups.variables), None))
        self.crossed.offer(
            [("and nothing else", None), *((f"and {name}", name) for name in counted.crossable)]
        )
        self.weight.offer(
            [("Unweighted", None), *((f"Weighted by {name}", name) for name in counted.weights)]
        )
        self.model.offer((f"Estimated from {name}", name) for name in counted.models)
        self.scope.choose(groups.general)
        mapped = view is View.DOCUMENTS or (view is View.SHARES and len(groups.names) > MAX_BARS_IN_A_ROW)
        self.category.offer(_category_choices(groups.categories, CATEGORIES_A_PAGE if mapped else READABLE))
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
            (self.crossed, view is not View.DOCUMENTS and bool(counted.crossable)),
            (self.weight, view is not View.DOCUMENTS and bool(counted.weights)),
            (self.model, len(counted.models) > 1),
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

        self.card.refresh(groups, advice_of(groups, columns))

        def work(_: Progress) -> Figure:
            if view is View.DOCUMENTS:
                return figures.documents(corpus, groups, columns, page)
            if view is View.DIFFERENCES:
                return figures.differences(groups, columns, *pair)
            return figures.shares(groups, columns)

        def done(figure: Figure) -> None:
            self._figure = figure
            self._show_figure()

        self.workspace.tasks.start(work, done, key=(self, "figure"), owner=self)

    def _show_figure(self) -> None:
        if (figure := self._figure) is None or self.workspace.blind:
            return
        blank = not np.isfinite(figure.values.value).any()
        shape = None if self.as_table.isChecked() or blank else figure.shape
        widgets: dict[Shape | None, QWidget] = {
            None: self.table,
            Shape.BARS: self.bars,
            Shape.TIME_LINE: self.time_line,
            Shape.HEAT_MAP: self.heat_map,
        }
        self._shares.show()
        for own, widget in widgets.items():
            widget.setVisible(own is shape)
        assert self._counted
        notes = list(figure.notes)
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
        hint = f"Click a figure to read its {self._counted.groups.unit}s."
        say(self.notes, "\n\n".join([" ".join([*notes, hint]), self._counted.basis]))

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


def _category_choices(categories: Codebook, size: int) -> list[tuple[str, Sequence[int]]]:
    """Each level, a page at a time, and then each category alone."""
    several = []
    for title, columns in levels(categories):
        for start in range(0, len(columns), size):
            page = columns[start : start + size]
            several.append((title + f", {start + 1} to {start + len(page)}" * (len(columns) > size), page))
    alone = [("    " * depth + categories[column].name, (column,)) for column, depth in outline(categories)]
    return [*(choice for choice in several if len(choice[1]) > 1), *alone]


def _can_cross(corpus: Corpus, first: str, second: str) -> bool:
    pairs = set(zip(corpus.variables[first], corpus.variables[second], strict=True))
    return len(set(corpus.variables[first])) < len(pairs) <= MAX_GROUPS


def _named(name: str, choice: Choice) -> Choice:
    choice.setAccessibleName(name)
    return choice
