"""One phrase: its three vectors, what was selected and why, and the user's own label for it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from lvm_core.attributes.evidence import sightings
from lvm_core.attributes.labels import Label, by_coder, relabelled
from lvm_core.attributes.lexicon import NO_ATTRIBUTE
from lvm_core.attributes.phrases import parse_phrase
from lvm_core.attributes.selection import SIGNS, is_flat, shares_of
from lvm_core.attributes.selector import Analysis
from lvm_core.corpus.codebook import name_key
from lvm_core.errors import InputError
from lvm_core.formats.tabular.phrases import split_attributes
from lvm_core.progress import Progress
from lvm_core.study.edits.settings import set_phrase_labels
from lvm_core.tables import attributes as report
from lvm_core.tables.table import ResultTable
from lvm_gui.panels.attributes.method import MethodForm
from lvm_gui.theme import theme
from lvm_gui.widgets.bars import Bar, BarChart
from lvm_gui.widgets.basics import box, button, column, label, row, say, search_box
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

_INTRODUCTION = (
    "“Hot tea” is about temperature, and “hot debate” about emotionality. Type a phrase, or switch on "
    "Attributes in the reader’s legend and click one."
)


class PhrasePage(QWidget):
    def __init__(self, workspace: Workspace, form: MethodForm) -> None:
        super().__init__()
        self._workspace, self._form = workspace, form
        self.analysis: Analysis | None = None
        self.entry = search_box("An adjective and a noun, such as hot debate", self.refresh)
        self.hint, self.headline, self.verdict = label(role="muted"), label(role="title"), label()
        self._titles = [label(role="heading") for _ in range(3)]
        self.charts: list[BarChart] = []
        self.evidence, self._source = TableView(fit=True), label(role="muted")
        self.own = QLineEdit(placeholderText=f"Your label: an attribute, or {NO_ATTRIBUTE}")
        self.own.setAccessibleName("Your label for this phrase")
        self.own.returnPressed.connect(self._keep_label)
        self.keep = button(
            "Label", self._keep_label, tip="Keep your label in the project. An empty one removes it."
        )
        self._places = [column(title, spacing=4) for title in self._titles]
        self._vectors = box(
            column(
                *self._places,
                label("Evidence from the corpus", "heading"),
                self.evidence,
                self._source,
                spacing=4,
            )
        )
        self._findings = box(
            column(column(self.headline, self.verdict, spacing=2), row(self.own, self.keep), self._vectors)
        )
        self.setLayout(column(self.entry, self.hint, self._findings))
        self._findings.hide()
        workspace.phrase_chosen.connect(self._follow_click)
        self._follow_click()

    def refresh(self) -> None:
        built, text = self._form.current, self.entry.text()
        if not (built and text.strip()):
            self._workspace.tasks.cancel(self)
            self._show_hint(_INTRODUCTION)
            return

        def work(_: Progress) -> tuple[Analysis, ResultTable]:
            analysis = built.selector.analyse(parse_phrase(text))
            shown = [analysis.attributes[at] for at in report.components(analysis)]
            return analysis, report.evidence_table(
                sightings(built.setup, analysis.phrase, shown), built.setup
            )

        self._workspace.tasks.start(
            work, lambda found: self._show(*found), key=self, owner=self, failed=self._fail
        )

    def _follow_click(self) -> None:
        if self._workspace.phrase:
            self.entry.setText(" ".join(self._workspace.phrase))

    def _fail(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self._show_hint(str(error))
        else:
            self._workspace.tasks.failed.emit(error)

    def _show_hint(self, text: str) -> None:
        self.analysis = None
        say(self.hint, text)
        self._findings.hide()

    def _show(self, analysis: Analysis, evidence: ResultTable) -> None:
        same_phrase = self.analysis is not None and self.analysis.phrase == analysis.phrase
        self.analysis = analysis
        self.hint.hide()
        self._findings.show()
        self.headline.setText(report.headline(analysis))
        self.verdict.setText(report.verdict(analysis))
        self._draw(analysis)
        self.evidence.show_table(evidence)
        self.evidence.setVisible(bool(evidence.rows))
        self._source.setText(" ".join(evidence.notes))
        if not (same_phrase and self.own.isModified()):
            self._show_label(analysis)

    def _draw(self, analysis: Analysis) -> None:
        if not self.charts:  # Made only now, since making them would hold up the panel's opening.
            for place, side in zip(self._places, ("adjective", "noun", "phrase"), strict=True):
                self.charts.append(BarChart(f"The {side}’s vector"))
                place.addWidget(self.charts[-1])
        shown = report.components(analysis)
        self._vectors.setVisible(bool(shown))
        names = [analysis.attributes[at] for at in shown]
        sign = SIGNS[self._form.current.selector.compose if self._form.current else "multiply"]
        titles = *analysis.phrase, f" {sign} ".join(analysis.phrase)
        vectors = analysis.adjective, analysis.noun, analysis.composed
        colours = [
            theme.colours.model if name in analysis.answer.selected else theme.colours.human for name in names
        ]
        for heading, title, chart, vector in zip(self._titles, titles, self.charts, vectors, strict=True):
            flat = is_flat(vector)
            heading.setText(f"{title} (points nowhere)" if flat else title)
            chart.setVisible(not flat)
            shares = shares_of(vector)[shown].tolist()
            bars = [[Bar(share, QColor(colour))] for share, colour in zip(shares, colours, strict=True)]
            if bars:
                chart.show_bars(names, bars, form=".1%")

    def _show_label(self, analysis: Analysis) -> None:
        phrase, coder = analysis.phrase.lemmas(), name_key(self._workspace.coder or "")
        labels = self._workspace.project.phrase_labels
        own = by_coder(
            old for old in labels if name_key(old.coder) == coder and old.phrase.lemmas() == phrase
        )
        self.own.setText("; ".join(name for truth in own.values() for name in truth[phrase]))
        if old := self.own.completer():
            old.deleteLater()
        completer = QCompleter(list(dict.fromkeys([*analysis.attributes, NO_ATTRIBUTE])), self.own)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.own.setCompleter(completer)

    def _keep_label(self) -> None:
        if self.analysis:
            workspace, attributes = self._workspace, split_attributes(self.own.text())
            new = Label(self.analysis.phrase.lemmas(), attributes, workspace.coder or "")
            self.own.setModified(False)
            workspace.apply(set_phrase_labels(relabelled(workspace.project.phrase_labels, [new])))
            workspace.noticed.emit(
                f"{'Labelled' if attributes else 'Removed your label from'} “{new.phrase}”."
            )
