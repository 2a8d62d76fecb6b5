"""For the selected unit and category: the probability, and each word's part in it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from lvm_core.arrays import Ints
from lvm_core.models.explanation import Explanation
from lvm_core.progress import Progress
from lvm_core.study.results import Results
from lvm_core.tables import reasons
from lvm_gui.panels.why.correction import Correction
from lvm_gui.panels.why.gauges import Gauge, Gauges
from lvm_gui.panels.why.lesson import WordLesson
from lvm_gui.reader.colour_key import ColourKey
from lvm_gui.reader.guide import CodebookGuide
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import Choice, button, column, label, row, say
from lvm_gui.widgets.panel import Need, Panel
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

_GAUGES = 6
_FIRST_WORDS = 5
_VISIBLE = 0.0005
"""Less would be shown as 0.0%."""
_MOST_WORDS = 60
_NEW_WORDS = 8
_REVIEW = "Answer yes or no to this category’s likeliest uncoded text: the fast way to find examples."


class Case(NamedTuple):
    results: Results
    row: int | None
    explanation: Explanation
    new_words: dict[str, list[str]]
    """The words that training did not have, each with the nearest that it did."""


class WhyPanel(Panel):
    shows_previews = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.case: Case | None = None
        self.guide: CodebookGuide | None = None
        self._order: Ints = np.zeros(0, np.int64)
        self._all_words = False
        self.gauges = Gauges()
        self.category = Choice(lambda: workspace.select(workspace.row, self.category.value))
        self.category.setAccessibleName("Category")
        self.verdict, self._arithmetic, self.new_words = label(), label(role="muted"), label(role="muted")
        self.defined = label()
        self.words = TableView(fit=True)
        self._more = button("", self._switch_words, "link")
        self.correction, self.lesson = Correction(workspace), WordLesson(workspace)
        heading = row(label("Explain", "heading", wrap=False), self.category)
        heading.setStretch(1, 1)
        self.set_body(
            column(
                self.gauges,
                heading,
                self.verdict,
                self.defined,
                self.correction,
                column(self.words, row(self._more, None), spacing=2),
                self._arithmetic,
                self.new_words,
                self.lesson,
                None,
            ),
            scrolls=True,
        )
        self.gauges.chosen.connect(lambda chosen: workspace.select(workspace.row, chosen))
        self.words.chosen.connect(lambda number, _: self._teach(int(self._order[number])))
        self.review = button("Review", lambda: workspace.review(self.category.value), tip=_REVIEW)
        heading.addWidget(self.review)
        workspace.selection_changed.connect(self.invalidate)
        workspace.legend_changed.connect(self.invalidate)

    def lacks(self) -> Need | None:
        workspace = self.workspace
        if workspace.reconciling:
            return Need("Hidden while you settle disputes.")
        if workspace.results and not workspace.results.known.any():
            return Need("The model knows none of these categories.", "Train", "train")
        if workspace.results and workspace.row is None and not workspace.trial.strip():
            return Need(
                "Click some text, or try a sentence of your own, to see why the model codes it as it does."
            )
        return self.lacks_model()

    def refresh_empty(self) -> None:
        workspace = self.workspace
        wanted = bool((workspace.coder or workspace.reconciling) and workspace.corpus.categories)
        if wanted and not self.guide:
            self.guide = CodebookGuide(self.workspace)
            self.empty_page.addWidget(self.guide, stretch=10)
        if self.guide:
            self.guide.setVisible(wanted)
            self.guide.refresh()

    def refresh(self) -> None:
        results, unit, case = self.workspace.results, self.workspace.row, self.case
        assert results
        text = self.workspace.trial if unit is None else results.corpus.units.texts[unit]
        if case and (case.results, case.row, case.explanation.texts[0]) == (results, unit, text):
            self.workspace.tasks.cancel(self)
            self._show(case)  # Only the category or the selected words have changed.
            return
        self.workspace.tasks.start(
            lambda progress: _examine(results, unit, text, progress),
            self._show,
            key=self,
            owner=self,
            failed=lambda error: self.verdict.setText(str(error)),
        )

    def _show(self, case: Case) -> None:
        results, explanation = case.results, case.explanation
        if results is not self.workspace.results:
            return
        self.case = case
        probabilities, thresholds = explanation.sentence_probabilities()[0], results.thresholds_of(case.row)
        given, key = results.decide(probabilities[None], case.row)[0], ColourKey(self.workspace)
        order = np.lexsort((-probabilities, ~key.deepest(given), ~given))
        ranked = order[results.known[order]].tolist()
        chosen: int = next((c for c in ranked if c == self.workspace.column), ranked[0])
        count = int(np.clip(given.sum(), _GAUGES, 2 * _GAUGES))
        shown = ranked[:count] if chosen in ranked[:count] else [*ranked[:count], chosen]
        gauges = [
            Gauge(
                c,
                key.categories[c],
                key.tags[c],
                key.name_beside_tag(c),
                probabilities[c],
                thresholds[c],
                given[c],
            )
            for c in shown
        ]
        self.gauges.show_gauges(gauges, chosen)
        self.category.offer_categories(results.categories, results.known)
        self.category.choose(chosen)
        self.verdict.setText(
            reasons.verdict(
                explanation,
                chosen,
                thresholds[chosen],
                chosen in results.hand_set,
                given=bool(given[chosen]),
                suggested=self.workspace.suggesting,
            )
        )
        say(self.defined, reasons.from_definition(explanation, chosen))
        self.review.setVisible(chosen < len(results.corpus.categories))
        self.correction.setVisible(case.row is not None and chosen < len(results.corpus.categories))
        if case.row is not None and not self.correction.isHidden():
            self.correction.show_codes(case.row, chosen)
        say(self._arithmetic, reasons.arithmetic(explanation, chosen))
        names = [
            f"{word} (near {', '.join(near[:3])})" if near else word for word, near in case.new_words.items()
        ]
        say(self.new_words, f"In no coded text: {'; '.join(names)}" if names else "")
        self._show_words(case, chosen)

    def _show_words(self, case: Case, chosen: int) -> None:
        explanation, category = case.explanation, case.results.categories[chosen]
        order = reasons.ranked_words(explanation, chosen)
        speaking = np.maximum(explanation.probability, explanation.alone)[:, chosen] >= _VISIBLE
        count = int(np.clip(speaking.sum(), 2, _FIRST_WORDS))
        self._order = order[: _MOST_WORDS if self._all_words else count]
        if explanation.defined is not None and explanation.defined[:, chosen].max(initial=0) < _VISIBLE:
            explanation = replace(explanation, defined=None)  # No column of zeros.
        table = reasons.words_table(explanation, chosen, self._order, case.results.corpus.unit_name)

        def shade(number: int, field: int) -> QColor | None:
            value = table.rows[number][field].value
            return theme.category(category, 0.55 * value) if value else None

        self.words.show_table(table, shade=shade)
        self.words.setVisible(len(order) > 0)
        more = (
            f"All {len(order)} words" if len(order) <= _MOST_WORDS else f"The {_MOST_WORDS} strongest words"
        )
        self._more.setText("Fewer words" if self._all_words else more)
        self._more.setVisible(len(order) > count)
        self.lesson.setVisible(len(order) > 0 and case.results.run.revision is not None)
        if len(order):
            self._teach(int(order[0]))

    def _teach(self, word: int) -> None:
        if (case := self.case) and not self.lesson.isHidden():
            self.lesson.show_word(case.results, case.row, self.category.value, case.explanation.words[word])

    def _switch_words(self) -> None:
        self._all_words = not self._all_words
        self.invalidate()


def _examine(results: Results, row: int | None, text: str, progress: Progress) -> Case:
    explanation, scorer = results.explain([text], row, progress), results.model_of(row).word_scorer
    if not len(results.model_of(row).fingerprints):  # Before any code, to call every word new says nothing.
        explanation = replace(explanation, seen=np.ones_like(explanation.seen))
    unseen = [word for word, seen in zip(explanation.words, explanation.seen, strict=True) if not seen]
    new_words = {word: scorer.nearest_words(word) for word in progress.over(unseen[:_NEW_WORDS])}
    if len(unseen) > _NEW_WORDS:
        new_words[f"and {len(unseen) - _NEW_WORDS} more"] = []
    return Case(results, row, explanation, new_words)
