"""Agreement among all the coders, or within one pair."""

from functools import partial
from math import inf

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lvm_core.evaluation.agreement import Agreement, shared_units
from lvm_core.tables.agreement import agreement_table
from lvm_core.tables.levels import levels
from lvm_core.tables.table import ResultTable, joined, number_cell, with_intervals
from lvm_core.wording import counted
from lvm_gui.panels.agreement.disputes import disputes_table
from lvm_gui.panels.agreement.findings import Agreements
from lvm_gui.panels.agreement.reconciling import ReconcilingCard
from lvm_gui.theme import theme
from lvm_gui.widgets.bars import BarChart, bar_of
from lvm_gui.widgets.basics import Choice, column, label, row, say
from lvm_gui.widgets.links import LinkedView
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

_KAPPA, _ALPHA, _RAW, _POSITIVE = range(3, 7)
_MEASURES = {
    "Cohen’s kappa": _KAPPA,
    "Krippendorff’s alpha": _ALPHA,
    "Raw agreement": _RAW,
    "Positive agreement": _POSITIVE,
}
_CHANCE_CORRECTED, _UNCORRECTED = {_KAPPA: "Kappa", _ALPHA: "Alpha"}, {_RAW: "Raw", _POSITIVE: "Positive"}
_WORDS = "The words they marked"
_HINT = "Click a figure for its text, or a category for its disputes."
_LISTINGS = "coded by two", "given by either", "in dispute"


class CodersPage(QWidget):
    explained = Signal()
    """The user has asked for a category's disputes, which a long table may have pushed out of view."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._findings: Agreements | None = None
        self._groups: dict[tuple[str, ...] | str, Agreement] = {}
        self.headline, self.basis, self.notes = label(role="title"), label(role="muted"), label(role="muted")
        self.who, self.measure = Choice(self._draw), Choice(self._draw, _MEASURES.items())
        self.overall, self.level, self.card = label(), Choice(self._draw), ReconcilingCard(workspace)
        self.who.setAccessibleName("Coders")
        self.level.setAccessibleName("Categories")
        self.measure.setAccessibleName("Measure of agreement")
        self.table, self.chart = TableView(fit=True), BarChart("Agreement between coders")
        self.table.chosen.connect(self._follow)
        self.chart.chosen.connect(lambda line, _bar: self._follow(line, _KAPPA))
        heading = column(self.headline, self.overall, self.basis, spacing=2)
        self.disputed, self.disputes = Choice(self._explain), LinkedView(workspace, fit=True)
        self.disputed.setAccessibleName("The category whose disputes are shown")
        why = row(label("Where they differ on", "heading", wrap=False), self.disputed)
        why.setStretch(1, 1)
        choices = row(self.who, self.measure)
        figures = self.level, self.table, why, self.disputes, self.chart, self.notes
        self.setLayout(column(heading, self.card, choices, *figures))

    def show_findings(self, findings: Agreements) -> None:
        self._findings = findings
        with_models = [pair for contest in findings.contests.values() for pair in contest.versus.pairs]
        whole = findings.agreement
        # Two coders' only pair repeats the whole, but lacks its figure over all categories.
        humans = [whole, *(pair for pair in whole.pairs if pair.coders != whole.coders)] * (
            len(whole.coders) > 1
        )
        groups = [*humans, *with_models] or [findings.agreement]
        self._groups = {group.coders: group for group in groups}
        choices: list[tuple[str, tuple[str, ...] | str]] = [
            ("All human coders" if len(names) > 2 else joined(names), names)
            for names in dict.fromkeys(group.coders for group in groups)
        ]
        if findings.by_word:
            self._groups[_WORDS] = findings.by_word
            choices.insert(1, (_WORDS, _WORDS))
        self.who.offer(choices)
        self.level.offer(levels(findings.project.corpus.categories))
        self.level.setVisible(self.level.count() > 1)
        self.card.show_disputes(findings.disputes)
        self._draw()

    @property
    def _agreement(self) -> Agreement:
        return self._groups[self.who.value]

    def _draw(self) -> None:
        assert self._findings
        agreement, codebook = self._agreement, self._findings.project.corpus.categories
        model = next(
            (own.model for name, own in self._findings.contests.items() if name in agreement.coders), None
        )
        whole = agreement_table(codebook, agreement, model.hand_set if model else (), digits=2)
        whole = whole.with_rows(self.level.value).cautioned(model.cautions if model else [])
        categories, place = [codebook[own] for own in self.level.value], self.measure.value
        measures = _CHANCE_CORRECTED if place in _CHANCE_CORRECTED else _UNCORRECTED
        table = whole.narrow({0: "Category", 1: "n", 2: "Prevalence", **measures})
        self.table.show_table(table, categories=categories, is_link=self._is_link, intervals=False)
        figures = [cells[place] for cells in whole.rows]
        bars = [[bar_of(cell, theme.category(c))] for cell, c in zip(figures, categories, strict=True)]
        title = with_intervals(self.measure.currentText(), figures)
        self.chart.show_bars([cells[0].text for cells in whole.rows], bars, title)
        self.headline.setText(self._headline(whole) + " *" * bool(model and model.hand_set))
        overall = number_cell(*agreement.set_alpha.at(), form=".2f") if agreement.set_alpha else None
        say(
            self.overall, f"Alpha over all categories: {overall}" if overall and not overall.undefined else ""
        )
        shared = counted(agreement.units.max(initial=0), agreement.unit)
        if agreement.documents < agreement.units.max(initial=0):
            shared += f" in {counted(agreement.documents, 'document')}"
        self.basis.setText(f"{joined(agreement.coders)}, on {shared}. {_HINT}")
        self.notes.setText("\n\n".join(whole.notes))
        # The worst comes first, and so is the one that is explained until the user chooses another.
        kappas = [inf if cells[_KAPPA].undefined else cells[_KAPPA].value or 0 for cells in whole.rows]
        self.disputed.offer(
            (categories[n].name, categories[n]) for n in sorted(range(len(kappas)), key=kappas.__getitem__)
        )
        self._explain()

    def _explain(self) -> None:
        if (findings := self._findings) and self.disputed.value:
            corpus = findings.project.corpus
            codes = {coder: findings.codes[coder] for coder in self._agreement.coders}
            column = corpus.column_of(self.disputed.value.id)
            work = partial(disputes_table, corpus.categories, codes, column, corpus.unit_name)
            self._workspace.tasks.start(work, self.disputes.show_linked, key=self, owner=self)

    def _headline(self, table: ResultTable) -> str:
        name = {**_CHANCE_CORRECTED, _RAW: "Raw agreement", _POSITIVE: "Positive agreement"}[
            self.measure.value
        ]
        cells = [cells[self.measure.value] for cells in table.rows]
        defined = sorted((cell for cell in cells if not cell.undefined), key=lambda cell: cell.value or 0)
        if not defined:
            return f"{name} is undefined"
        return f"{name} {' to '.join(dict.fromkeys([defined[0].text, defined[-1].text]))}"

    def _is_link(self, line: int, place: int) -> bool:
        return place > 0 and not self.table.table.rows[line][place].undefined

    def _follow(self, line: int, place: int) -> None:
        findings = self._findings
        if not (findings and findings.project.corpus is self._workspace.corpus):
            return
        own = self.level.value[line]
        category = findings.project.corpus.categories[own]
        self.disputed.choose(category)
        self._explain()
        if not place:
            self.explained.emit()
            return
        kind = min(place, len(_LISTINGS)) - 1
        by_word = self._agreement is findings.by_word
        codes = findings.words.codes if by_word else findings.codes
        found = shared_units([codes[coder][:, own] for coder in self._agreement.coders])[kind]
        rows = np.unique(findings.words.row_of[found]) if by_word else found
        self._workspace.show_units(f"{category.name}: {_LISTINGS[kind]}", rows, own)
