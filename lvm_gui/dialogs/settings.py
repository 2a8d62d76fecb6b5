"""Choose the model, whose codes it learns from, and how it is tested."""

from dataclasses import replace

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from lvm_core.encoder.cache import cache_size, clear_cache
from lvm_core.encoder.choices import NAMED
from lvm_core.formats.stop_words import read_stop_words
from lvm_core.models.catalogue import DEFAULT, KINDS, WORD_MODELS
from lvm_core.study.choosing import is_chosen
from lvm_core.study.edits import settings as edits
from lvm_core.study.edits.edit import together
from lvm_core.study.run import can_train
from lvm_core.text.languages import LANGUAGES
from lvm_gui.dialogs.files import ask_for_file, ask_for_folder
from lvm_gui.widgets.basics import Choice, box, button, column, label, row
from lvm_gui.workspace import Workspace


def show_settings(parent: QWidget, workspace: Workspace) -> None:
    SettingsDialog(parent, workspace).open()


class SettingsDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Model settings")
        self.setMinimumWidth(620)
        self._workspace = workspace
        self.tabs = tabs = QTabWidget()
        tabs.addTab(self._basics(), "Model")
        tabs.addTab(self._vectors(), "Encoder")
        tabs.addTab(self._advanced(), "Advanced")
        train = button("Save and train", lambda: self.save(train=True), "primary")
        train.setEnabled(can_train(workspace.project))
        buttons = row(None, button("Cancel", self.reject), button("Save", self.save), train)
        self.setLayout(column(tabs, buttons, margins=16))
        self.finished.connect(self.deleteLater)

    def save(self, train: bool = False) -> None:
        settings = replace(
            self._workspace.project.settings,
            name=self.model.value or DEFAULT,
            language=self.language.value,
            seed=self.seed.value(),
            stop_words=self._stop_words,
            paper=self.paper.isChecked(),
            alpha=self.alpha.value() or None,
            gamma=self.gamma.value() or None,
            sweeps=self.sweeps.value(),
            burn_in=self.burn_in.value() / 100,
            thinning=self.thinning.value(),
            encoder=self.other_encoder.text().strip() if self.encoder.value is None else self.encoder.value,
            in_sentence_vectors=not self.words_alone.isChecked(),
        )
        changes = edits.set_settings(settings), edits.set_truth_coder(self.truth.value)
        chosen = edits.set_model_chosen(self.model.value is not None)
        folds = edits.set_folds(self.folds.value(), self.fold_variable.value)
        self._workspace.apply(together("Change the settings", *changes, chosen, folds))
        self.accept()
        if train:
            self._workspace.requested.emit("train")

    def _basics(self) -> QWidget:
        project, corpus = self._workspace.project, self._workspace.corpus
        models = [(f"{KINDS[name].summary} ({name})", name) for name in WORD_MODELS]
        self.model = _choice(
            [("The most accurate at hand", None), *models],
            project.settings.name if is_chosen(project) else None,
        )
        coders = [(f"{coder} alone", coder) for coder in corpus.truth_coders()]
        self.truth = _choice([(f"Every coded {corpus.unit_name}", None), *coders], project.truth_coder)
        self.language = _choice(
            sorted((language.name, code) for code, language in LANGUAGES.items()), corpus.language
        )
        self.folds = _whole_number(project.fold_count, 2, 20)
        variables = [(f"Documents with the same {name}", name) for name in corpus.variables]
        self.fold_variable = _choice([("Each document", None), *variables], project.fold_variable)
        return _form(
            ("Model", self.model),
            ("Learn from", self.truth),
            (
                "",
                _hint("Where coders overlap, their consensus counts, or else the coder first by name."),
            ),
            ("Language", self.language),
            ("Folds for testing", self.folds),
            ("", _hint("Each part of your codes is tested by a model that learned from the other parts.")),
            ("Keep in one fold", self.fold_variable),
        )

    def _vectors(self) -> QWidget:
        settings = self._workspace.project.settings
        is_named = settings.encoder in ("", *NAMED)
        named = [(f"{choice.summary} ({name})", name) for name, choice in NAMED.items()]
        self.other_encoder = QLineEdit("" if is_named else settings.encoder)
        self.other_encoder.setPlaceholderText("A name on Hugging Face, or a folder on this computer")
        other = box(row(self.other_encoder, button("Folder…", self._choose_encoder)))
        self.encoder: Choice = Choice(
            lambda: other.setEnabled(self.encoder.value is None),
            [("The one that suits the language", ""), *named, ("Another", None)],
        )
        self.encoder.choose(settings.encoder if is_named else None)
        other.setEnabled(not is_named)
        self.words_alone = QCheckBox("Word vectors alone, for corpora too large to encode")
        self.words_alone.setChecked(not settings.in_sentence_vectors)
        self._cache = label(wrap=False)
        self._measure_cache(clear=False)
        return _form(
            (
                "",
                _hint("An encoder tells a model what words mean. Each is downloaded once, after a question."),
            ),
            ("Encoder", self.encoder),
            ("", other),
            ("", self.words_alone),
            (
                "Stored vectors",
                box(row(self._cache, button("Clear", lambda: self._measure_cache(clear=True)), None)),
            ),
        )

    def _advanced(self) -> QWidget:
        settings = self._workspace.project.settings
        self.seed = _whole_number(settings.seed, 0, 2**31 - 1)
        self._stop_list = label(wrap=False)
        self._set_stop_words(settings.stop_words)
        stop_buttons = (
            button("From a file…", self._read_stop_words),
            button("Reset", lambda: self._set_stop_words(None)),
        )
        self.paper = QCheckBox("Follow the paper of Takayama and others (usually less accurate)")
        self.paper.setChecked(settings.paper)
        self.alpha, self.gamma = _swept(settings.alpha, 100), _swept(settings.gamma, 0.999)
        for prior in self.alpha, self.gamma:
            prior.setEnabled(settings.paper)
            self.paper.toggled.connect(prior.setEnabled)
        self.sweeps = _whole_number(settings.sweeps, 10, 1_000_000)
        self.burn_in = _whole_number(round(100 * settings.burn_in), 0, 90)
        self.burn_in.setSuffix("%")
        self.thinning = _whole_number(settings.thinning, 1, 100)
        return _form(
            ("Seed", self.seed),
            ("Stop words", box(row(self._stop_list, None, *stop_buttons))),
            ("", self.paper),
            ("Alpha and gamma", box(row(self.alpha, self.gamma))),
            ("Sampler's sweeps", self.sweeps),
            ("Burn-in", self.burn_in),
            ("Keep one sweep in", self.thinning),
        )

    def _choose_encoder(self) -> None:
        if folder := ask_for_folder(self, "The encoder's folder"):
            self.other_encoder.setText(str(folder))

    def _measure_cache(self, clear: bool) -> None:
        def work(_: object) -> str:
            if clear:
                clear_cache()
            return f"{cache_size() / 1e6:,.0f} MB"

        self._workspace.tasks.start(work, self._cache.setText, owner=self)

    def _read_stop_words(self) -> None:
        if path := ask_for_file(self, "A list of stop words"):
            self._set_stop_words(read_stop_words(path))

    def _set_stop_words(self, words: frozenset[str] | None) -> None:
        self._stop_words = words
        self._stop_list.setText(
            "The language's function words" if words is None else f"{len(words):,} of your own"
        )


def _hint(text: str) -> QWidget:
    return label(text, "muted", wrap=False)


def _choice(options: list[tuple[str, object]], value: object) -> Choice:
    choice = Choice(options=options)
    choice.choose(value)
    return choice


def _whole_number(value: int, least: int, most: int) -> QSpinBox:
    return QSpinBox(minimum=least, maximum=most, value=value)


def _swept(value: float | None, most: float) -> QDoubleSpinBox:
    field = QDoubleSpinBox(decimals=3, maximum=most, singleStep=0.05)
    field.setSpecialValueText("Found by a sweep")
    field.setValue(value or 0)
    return field


def _form(*lines: tuple[str, QWidget]) -> QWidget:
    form = QFormLayout()
    form.setContentsMargins(0, 14, 0, 8)
    form.setHorizontalSpacing(14)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in lines:
        form.addRow(name, field)
    return box(form)
