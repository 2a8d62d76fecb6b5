"""The map's two grids: which categories occur together, and where they occur."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QWidget

from lvm_core.analysis import corpus_map
from lvm_core.analysis.corpus_map import NEARBY, Reach
from lvm_core.analysis.search.narrowing import final_codes, grouped
from lvm_core.arrays import YES, Codes, Ints
from lvm_core.corpus.codebook import Codebook, outline, parent_columns
from lvm_core.corpus.corpus import Corpus
from lvm_core.tables.table import Cell, ResultTable, count_cell, number_cell
from lvm_gui.search.conditions import groupings
from lvm_gui.search.tiles import Picture, Tiles, shades_of
from lvm_gui.widgets.basics import Choice, column, label, row
from lvm_gui.widgets.segments import Switch
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

Draw = Callable[[Corpus, Codebook, Codes], Picture | None]
_TOP, _LOWEST = "top", "lowest"
_MOST_PAIRS = 200
_SHORTEST = 8
"""Documents with fewer units than this have no course worth showing."""


def _levels(categories: Codebook) -> list[tuple[str, object]]:
    """The options of a `Choice`. A parent is left out beside its children, with whom it always occurs."""
    parents = {*parent_columns(categories)}
    branches = [categories[column] for column, _ in outline(categories) if column in parents]
    if not branches:
        return [("All categories", _TOP)]
    under = ((f"Under {category.name}", category.id) for category in branches)
    return [("The main categories", _TOP), ("All subcategories", _LOWEST), *under]


def _columns_at(level: object, categories: Codebook, codes: Codes) -> list[int]:
    """But for those that were never given."""
    parents, given = {*parent_columns(categories)}, (codes == YES).any(axis=0)
    columns = [column for column, _ in outline(categories) if given[column]]
    if level == _LOWEST:
        return [column for column in columns if column not in parents]
    return [column for column in columns if categories[column].parent == (None if level == _TOP else level)]


class _GridPage(QWidget):
    def __init__(self, workspace: Workspace, *controls: QWidget) -> None:
        super().__init__()
        self._workspace = workspace
        self.tiles, self.note = Tiles(), label(role="muted")
        self.tiles.chosen.connect(self._list)
        self._layout = column(row(*controls), self.tiles, self.note)
        self.setLayout(self._layout)

    def _draw(self, draw: Draw) -> None:
        workspace = self._workspace
        project, results = workspace.project, workspace.visible_results
        categories = (results or project.corpus).categories

        def work(_: object) -> Picture | None:
            return draw(project.corpus, categories, final_codes(project, results))

        workspace.tasks.start(work, self._show, key=self, owner=self)

    def _show(self, picture: Picture | None) -> None:
        self.tiles.show_picture(picture)
        self._explain(picture.note if picture else "")

    def _explain(self, note: str) -> None:
        whose = "hand codes" + ", and the model’s where there are none" * bool(
            self._workspace.visible_results
        )
        self.note.setText(f"{note} These are {whose}." if note else "Nothing has these codes yet.")

    def _list(self, *cell: int) -> None:
        if picture := self.tiles.picture:
            self._workspace.show_units(
                picture.title(*cell), picture.grid.rows_in(*cell), picture.category(*cell)
            )


class Together(_GridPage):
    def __init__(self, workspace: Workspace) -> None:
        self.level, self.reach = Choice(lambda: self.refresh()), Choice(lambda: self._choose_reach())
        self.form = Switch(lambda: self._show(self.tiles.picture), [("Grid", False), ("Pairs", True)])
        super().__init__(workspace, self.level, self.reach, self.form)
        self._may_widen = True
        """Until the user has chosen a reach. Categories of which a unit gets only one never share one."""
        self.pairs, self._cells = TableView(), list[list[int]]()
        self.pairs.chosen.connect(lambda line, _: self._list(*self._cells[line]))
        self.pairs.hide()
        self._layout.insertWidget(1, self.pairs)
        self.form.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.level.setAccessibleName("Categories")
        self.reach.setAccessibleName("How close")
        self.tiles.setAccessibleName("Categories that occur together")

    def refresh(self) -> None:
        workspace, corpus, unit = self._workspace, self._workspace.corpus, self._workspace.corpus.unit_name
        reaches = {
            Reach.UNIT: f"in the same {unit}",
            Reach.NEARBY: f"within {NEARBY} {unit}s",
            Reach.DOCUMENT: "in the same document",
        }
        offered = [*reaches][: 1 if len(corpus) == len(corpus.units.documents) else None]
        self.level.offer(_levels((workspace.visible_results or corpus).categories))
        self.reach.offer((reaches[reach].capitalize(), reach) for reach in offered)
        level, reach = self.level.value, self.reach.value

        def draw(corpus: Corpus, categories: Codebook, codes: Codes) -> Picture | None:
            if not (columns := _columns_at(level, categories, codes)):
                return None
            names = [categories[column].name for column in columns]
            grid = corpus_map.co_occurrence(corpus.units, codes[:, columns], reach)
            shares = grid.shares * ~np.eye(len(names), dtype=bool)
            note = (
                f"The {unit}s of each row’s category that have the column’s {reaches[reach]}. "
                "A stronger blue is a larger share of the row, and grey is the whole row."
                if shares.any()
                else f"No two of these categories occur {reaches[reach]}."
            )

            def title(a: int, b: int) -> str:
                return names[a] if a == b else f"{names[a]}, with {names[b]} {reaches[reach]}"

            return Picture(grid, names, names, shades_of(shares), title, lambda a, _: columns[a], note)

        self._draw(draw)

    def _choose_reach(self) -> None:
        self._may_widen = False
        self.refresh()

    def _show(self, picture: Picture | None) -> None:
        if picture and self._may_widen and len(picture.rows) > 1 and self.reach.count() > 1:
            self._may_widen = False
            if not picture.shades.any():
                self.reach.choose(Reach.NEARBY)
                self.refresh()
                return
        super()._show(picture)
        as_pairs = bool(picture and self.form.value)
        self.tiles.setVisible(not as_pairs)
        self.pairs.setVisible(as_pairs)
        if picture and as_pairs:
            self._show_pairs(picture)

    def _show_pairs(self, picture: Picture) -> None:
        grid, names, unit = picture.grid, picture.rows, self._workspace.corpus.unit_name
        self._cells, shares = corpus_map.commonest_pairs(grid, _MOST_PAIRS).tolist(), grid.shares
        cells = [
            [
                Cell(names[a]),
                Cell(names[b]),
                count_cell(grid.counts[a, b]),
                number_cell(shares[a, b], form=".0%"),
            ]
            for a, b in self._cells
        ]
        header = ["Category", "With", f"{unit.capitalize()}s", "Share"]
        self.pairs.show_table(
            ResultTable("The commonest pairs", header, cells), is_link=lambda _, own: own < 3
        )
        if cells:
            self._explain(f"The commonest pairs, as {unit}s of the rarer category and as a share of those.")


class Where(_GridPage):
    def __init__(self, workspace: Workspace) -> None:
        self.subject, self.variable = Choice(lambda: self.refresh()), Choice(lambda: self.refresh())
        super().__init__(workspace, self.subject, self.variable)
        self._offered: object = None
        self.subject.setAccessibleName("Categories")
        self.variable.setAccessibleName("Rows")
        self.tiles.setAccessibleName("Where the categories occur")

    def refresh(self) -> None:
        workspace, corpus = self._workspace, self._workspace.corpus
        if self._offered != (corpus.units, id(corpus.variables)):
            workspace.tasks.start(lambda _: groupings(corpus), self._offer, key=self, owner=self)
            return
        categories = (workspace.visible_results or corpus).categories
        levels = [(f"{text}, side by side", (level, False)) for text, level in _levels(categories)]
        tree = outline(categories) if corpus_map.usual_length(corpus.units) >= _SHORTEST else []
        single = [
            ("    " * depth + f"{categories[column].name}, from start to end", (categories[column].id, True))
            for column, depth in tree
        ]
        self.subject.offer([*levels[:2], *single, *levels[2:]])
        (subject, along), variable = self.subject.value, self.variable.value

        def draw(corpus: Corpus, categories: Codebook, codes: Codes) -> Picture | None:
            if along:
                column = [category.id for category in categories].index(subject)
                return _along(corpus, categories[column].name, column, codes, *grouped(corpus, variable))
            columns = _columns_at(subject, categories, codes)
            return (
                _beside(corpus, categories, columns, codes, *grouped(corpus, variable)) if columns else None
            )

        self._draw(draw)

    def _offer(self, options: list[tuple[str, str | None]]) -> None:
        """Thousands of short documents say more in groups."""
        corpus, is_first = self._workspace.corpus, self._offered is None
        self._offered = corpus.units, id(corpus.variables)
        self.variable.offer(options)
        if is_first and len(options) > 1 and corpus_map.usual_length(corpus.units) < _SHORTEST:
            self.variable.choose(options[1][1])
        self.refresh()


def _legend(corpus: Corpus) -> str:
    return f"Counts of {corpus.unit_name}s. A stronger blue is a larger share, and a dot is text not coded."


def _beside(
    corpus: Corpus, categories: Codebook, columns: list[int], codes: Codes, groups: list[str], group_of: Ints
) -> Picture:
    grid = corpus_map.by_group(codes[:, columns], group_of, len(groups))
    names = [categories[column].name for column in columns]
    return Picture(
        grid,
        groups,
        names,
        shades_of(grid.shares),
        lambda group, own: f"{names[own]} in {groups[group]}",
        lambda _, own: columns[own],
        _legend(corpus),
    )


def _along(
    corpus: Corpus, name: str, column: int, codes: Codes, groups: list[str], group_of: Ints
) -> Picture:
    grid = corpus_map.along_the_text(corpus.units, codes[:, column], group_of, len(groups))
    count = grid.counts.shape[1]
    stretches = [f"{100 * n / count:.0f}–{(n + 1) / count:.0%}" for n in range(count)]
    return Picture(
        grid,
        groups,
        stretches,
        shades_of(grid.shares),
        lambda group, stretch: f"{name} in {groups[group]}, {stretches[stretch]} of the way through",
        lambda *_: column,
        f"Each document runs from left to right. {_legend(corpus)}",
    )
