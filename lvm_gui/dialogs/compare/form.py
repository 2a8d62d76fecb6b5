"""Choose the models, and how to test them."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLayout, QSpinBox, QWidget

from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation.comparison import Design
from lvm_core.evaluation.durations import SLOW, roughly
from lvm_core.evaluation.folds import SENTENCE_COUNT, SENTENCE_REPEATS
from lvm_core.importing.corpus import Imported, read_corpus
from lvm_core.importing.options import ImportOptions
from lvm_core.models.catalogue import KINDS, in_force
from lvm_core.models.settings import ModelSettings
from lvm_gui.dialogs.files import ask_for_files
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import Choice, box, button, column, label, row, say, tooltip
from lvm_gui.workspace import Workspace

_DOCUMENT, _VARIABLE, _SENTENCE, _TEST = "document", "variable", "sentence", "test"
_PAPER = "Porter stems, thresholds of 0.5, and a sweep of alpha and gamma within each fold."


class Form(QWidget):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._test: Corpus | None = None
        settings = workspace.project.settings
        self.models = {name: self._check(name, KINDS[name].summary) for name in KINDS}
        self._waits = {name: label(role="muted", wrap=False) for name in KINDS}
        for name, kind in KINDS.items():
            self.models[name].setChecked(kind.usual_rival or name == settings.name)
        self.split = Choice(self._change_split)
        self.count = self._number(2, 1000, workspace.project.fold_count)
        self.each = self._check("Leave one out", "As many folds as there are documents or groups.")
        self.repeats = self._number(1, 100, 1)
        self.pick = button("Choose a coded table…", self._pick_test)
        self.test_name = label(role="muted")
        self.paper = self._check("Follow the paper’s protocol", _PAPER)
        self.paper.setChecked(settings.paper)
        self.seed = self._number(0, 1_000_000, settings.seed)
        self.sweeps = self._number(10, 10_000_000, settings.sweeps)
        self.by_sampler = self._check(
            "Sweep with the sampler", "For the sampler, under the paper’s protocol."
        )
        self._arrange()
        self.changed.connect(self._show_what_applies)
        self.follow_project()
        if variable := workspace.project.fold_variable:
            self.split.choose((_VARIABLE, variable))
        self._show_what_applies()

    def follow_project(self) -> None:
        has_examples = any(category.examples for category in self._workspace.corpus.categories)
        for name, check in self.models.items():
            check.setEnabled(has_examples or not KINDS[name].needs_examples)
            check.setChecked(check.isChecked() and check.isEnabled())
        by_variable = [(f"Folds by {name}", (_VARIABLE, name)) for name in self._workspace.corpus.variables]
        others = (
            (f"Folds by {self._workspace.corpus.unit_name} (optimistic)", (_SENTENCE, None)),
            ("A separate test corpus", (_TEST, None)),
        )
        self.split.offer([("Folds by document", (_DOCUMENT, None)), *by_variable, *others])

    def settings(self, every_model: bool = False) -> list[ModelSettings]:
        """The project's own model comes first, and so is the one that the others are measured against."""
        own = self._workspace.project.settings
        shared = replace(
            own, seed=self.seed.value(), paper=self.paper.isChecked(), sweeps=self.sweeps.value()
        )
        sampled = shared.paper and self.by_sampler.isChecked()
        names = dict.fromkeys([own.name, *KINDS])
        return [
            in_force(replace(shared, name=name, alpha=None, gamma=None, sweep_by_sampler=sampled))
            for name in names
            if every_model or self.models[name].isChecked()
        ]

    def design(self) -> Design | None:
        """None while the test corpus has yet to be chosen."""
        kind, variable = self.split.value
        design = Design(seed=self.seed.value(), coder=self._workspace.project.truth_coder)
        if kind == _TEST:
            return None if self._test is None else replace(design, test=self._test)
        count = None if self._leaves_one_out else self.count.value()
        return replace(
            design,
            folds=count,
            variable=variable,
            by_sentence=kind == _SENTENCE,
            repeats=self.repeats.value(),
        )

    def show_waits(self, names: Sequence[str], seconds: Sequence[float]) -> None:
        for name, wait in zip(names, seconds, strict=True):
            note = roughly(wait) if wait >= SLOW else ""
            self._waits[name].setText(note if self.models[name].isEnabled() else "needs examples")

    @property
    def _leaves_one_out(self) -> bool:
        return self.each.isChecked() and self.split.value[0] != _SENTENCE

    def _check(self, text: str, tip: str) -> QCheckBox:
        check = QCheckBox(text)
        check.setToolTip(tooltip(tip))
        check.toggled.connect(lambda: self.changed.emit())
        return check

    def _number(self, low: int, high: int, value: int) -> QSpinBox:
        number = QSpinBox(minimum=low, maximum=high, value=value)
        number.valueChanged.connect(lambda: self.changed.emit())
        return number

    def _arrange(self) -> None:
        self._folds, advanced = QFormLayout(), QFormLayout()
        self._folds.addRow(self.each)
        self._folds.addRow("Folds", self.count)
        self._folds.addRow("Repeats", self.repeats)
        advanced.setContentsMargins(0, 0, 0, 0)
        advanced.addRow("Seed", self.seed)
        advanced.addRow("Sampler’s sweeps", self.sweeps)
        advanced.addRow(self.by_sampler)
        hidden = box(advanced)
        hidden.hide()
        more = button("Advanced", lambda: hidden.setVisible(hidden.isHidden()), "link")
        self.split.setAccessibleName("What to test on")
        models = column(*map(self._entry, KINDS), spacing=4)
        testing = column(label("Test on", "heading"), self.split, self._folds, self.pick, self.test_name)
        protocol = column(self.paper, row(more, None), hidden, spacing=4)
        self.setLayout(
            column(column(label("Models", "heading"), models), testing, protocol, None, spacing=12)
        )

    def _entry(self, name: str) -> QLayout:
        summary = label(KINDS[name].summary, "muted")
        summary.setFont(theme.font(0.85))
        choice = row(self.models[name], None, self._waits[name])
        return column(choice, row(summary, margins=(21, 0, 0, 0)), spacing=0)

    def _change_split(self) -> None:
        by_sentence = self.split.value[0] == _SENTENCE
        self.count.setValue(SENTENCE_COUNT if by_sentence else self._workspace.project.fold_count)
        self.repeats.setValue(SENTENCE_REPEATS if by_sentence else 1)
        self.changed.emit()

    def _show_what_applies(self) -> None:
        kind = self.split.value[0]
        self._folds.setRowVisible(self.each, kind in (_DOCUMENT, _VARIABLE))
        for number in self.count, self.repeats:
            self._folds.setRowVisible(number, kind != _TEST and not self._leaves_one_out)
        self.pick.setVisible(kind == _TEST)
        self.test_name.setVisible(kind == _TEST)
        self.sweeps.setEnabled(
            any(box.isChecked() and KINDS[name].samples for name, box in self.models.items())
        )
        self.by_sampler.setEnabled(self.sweeps.isEnabled() and self.paper.isChecked())

    def _pick_test(self) -> None:
        def keep(imported: Imported) -> None:
            self._test = imported.corpus
            say(self.test_name, "\n".join(imported.summary.lines()))
            self.changed.emit()

        if paths := ask_for_files(self, "Choose a test corpus"):
            options = ImportOptions(language=self._workspace.corpus.language)
            self._workspace.tasks.start(
                lambda progress: read_corpus(paths, options, progress),
                keep,
                title="Reading the test corpus",
                key="test corpus",
                owner=self,
            )
