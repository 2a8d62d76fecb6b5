"""Agreement among all the coders, or within one pair."""

from dataclasses import replace
from functools import partial
from math import inf

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lvm_core.evaluation.agreement import Agreement, shared_sentences
from lvm_core.tables.agreement import agreement_table
from lvm_core.tables.table import ResultTable, joined
from lvm_core.wording import counted
from lvm_gui.panels.agreement.disputes import disputes_table
from lvm_gui.panels.agreement.findings import Findings
from lvm_gui.theme import theme
from lvm_gui.widgets.bars import BarChart, bar_of
from lvm_gui.widgets.basics import Choice, column, label, row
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
_HINT = "Click a figure for its sentences, or a category for its disputes."
_LISTINGS = "coded by two", "given by either", "in dispute"


class CodersPage(QWidget):
    explained = Signal()
    """The user has asked for a category's disputes, which a long table may have pushed out of view."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._findings: Findings | None = None
        self._groups: dict[tuple[str, ...], Agreement] = {}
        self.headline, self.basis, self.notes = label(role="title"), label(role="muted"), label(role="muted")
        self.who, self.measure = Choice(self._draw), Choice(self._draw, _MEASURES.items())
        self.who.setAccessibleName("Coders")
        self.measure.setAccessibleName("Measure of agreement")
        self.table, self.chart = TableView(fit=True), BarChart("Agreement between coders")
        self.table.chosen.connect(self._follow)
        self.chart.chosen.connect(lambda line, _bar: self._follow(line, _KAPPA))
        heading = column(self.headline, self.basis, spacing=2)
        self.disputed, self.disputes = Choice(self._explain), LinkedView(workspace, fit=True)
        self.disputed.setAccessibleName("The category whose disputes are shown")
        why = row(label("Where they differ on", "heading", wrap=False), self.disputed)
        why.setStretch(1, 1)
        choices = row(self.who, self.measure)
        self.setLayout(column(heading, choices, self.table, why, self.disputes, self.chart, self.notes))

    def show_findings(self, findings: Findings) -> None:
        self._findings = findings
        with_models = [pair for contest in findings.contests.values() for pair in contest.versus.pairs]
        groups = [*findings.agreement.pairs, *with_models]
        self._groups = {group.coders: group for group in (findings.agreement, *groups)}
        self.who.offer(
            ("All human coders" if len(names) > 2 else joined(names), names) for names in self._groups
        )
        self._draw()

    def _draw(self) -> None:
        assert self._findings
        agreement, categories = self._groups[self.who.value], self._findings.corpus.categories
        contest = self._findings.contests.get(agreement.coders[-1])
        whole = agreement_table(categories, agreement, contest.hand_set if contest else (), digits=2)
        if contest and contest.caution:
            whole = replace(whole, notes=[contest.caution, *whole.notes])
        place = self.measure.value
        measures = _CHANCE_CORRECTED if place in _CHANCE_CORRECTED else _UNCORRECTED
        table = whole.narrow({0: "Category", 1: "n", 2: "Prevalence", **measures})
        self.table.show_table(table, categories=categories, is_link=self._is_link, intervals=False)
        bars = [
            [bar_of(cells[place], theme.category(c))] for cells, c in zip(whole.rows, categories, strict=True)
        ]
        title = f"{self.measure.currentText()}, with 95% intervals"
        self.chart.show_bars([cells[0].text for cells in whole.rows], bars, title)
        self.headline.setText(self._headline(whole) + " *" * bool(contest and contest.hand_set))
        sentences = counted(agreement.sentences.max(initial=0), "sentence")
        shared = f"{sentences} in {counted(agreement.documents, 'document')}"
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
            categories = findings.corpus.categories
            codes = {coder: findings.codes[coder] for coder in self.who.value}
            work = partial(disputes_table, categories, codes, categories.index(self.disputed.value))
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
        if not (findings and findings.corpus is self._workspace.corpus):
            return
        self.disputed.choose(findings.corpus.categories[line])
        self._explain()
        if not place:
            self.explained.emit()
            return
        kind = min(place, len(_LISTINGS)) - 1
        rows = shared_sentences([findings.codes[coder][:, line] for coder in self.who.value])[kind]
        self._workspace.show_sentences(
            f"{findings.corpus.categories[line].name}: {_LISTINGS[kind]}", rows, line
        )
