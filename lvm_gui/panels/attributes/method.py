"""The choice of method, and the selector that the panel and the reader then share."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QMenu, QPushButton, QSpinBox, QWidget

from lvm_core.attributes.choices import Choices
from lvm_core.attributes.counts import COUNTS_SUFFIX, Counts
from lvm_core.attributes.lexicon import Inventory, named_inventory
from lvm_core.attributes.methods import CORPUS_METHODS, ENCODING_METHODS, Setup
from lvm_core.attributes.prepared import Prepared, prepare
from lvm_core.attributes.topics import MAX_TOPICS
from lvm_core.encoder.runtime import runtime_problem
from lvm_core.formats.background import background_counts, write_counts
from lvm_core.formats.tabular.phrases import read_inventory
from lvm_core.study.edits.settings import set_attribute_choices
from lvm_gui.dialogs.encoder import with_encoder
from lvm_gui.dialogs.files import ask_for_file, ask_for_files, ask_for_folder, ask_where_to_save
from lvm_gui.widgets.basics import Choice, box, button, column, label, literal, row, say
from lvm_gui.workspace import Workspace

_METHODS = [
    ("In context", "semcor"),
    ("WordNet", "wordnet"),
    ("Learned from labels", "learned"),
    ("Patterns", "patterns"),
    ("Dependencies", "dependencies"),
    ("C-LDA", "c-lda"),
    ("L-LDA", "l-lda"),
]
_RULES = [
    ("As usual for the method", None),
    ("By entropy", "entropy"),
    ("The largest", "largest"),
    ("Above a threshold", "threshold"),
    ("Above the median", "median"),
]
_OWN_LIST = "own list"


class MethodForm(QWidget):
    """`current` is in use, and the project keeps it. A choice that fails or is cancelled falls back to it."""

    built = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.current: Prepared | None = None
        self._counts: Counts | None = None
        self._labels = workspace.project.phrase_labels
        self._saved = self._in_use = workspace.project.attribute_choices
        self._building = False
        self._inventories: list[tuple[str, Inventory | None]] = [
            ("All attributes", None),
            ("73 properties", named_inventory("property")),
            ("10 core attributes", named_inventory("core")),
        ]
        self.method, self.inventory = Choice(self.build, _METHODS), Choice(self._choose_inventory)
        self.compose = Choice(self.build, [("Product", "multiply"), ("Sum", "add")])
        self.rule = Choice(self.build, _RULES)
        self.threshold = self._number(1, 100, round(100 * Setup.threshold), suffix="%")
        self.topics = self._number(0, MAX_TOPICS, 0, at_least="As in the paper")
        self.background = QPushButton("Wikipedia", autoDefault=False)
        self.remarks = label(role="warning")
        self.download = button("Download word vectors, to do a little better…", self._download, "link")
        self._arrange()
        workspace.opened.connect(self._take_saved)
        workspace.changed.connect(self._follow_project)
        workspace.tasks.changed.connect(self._notice_cancel)
        self._take_saved()

    def chosen(self) -> Setup:
        labels = self._workspace.project.phrase_labels
        return Setup(**asdict(self._choices()), counts=self._counts, labels=labels)

    def _choices(self) -> Choices:
        return Choices(
            self.method.value,
            self.compose.value if self.method.value in CORPUS_METHODS else "multiply",
            self.rule.value,
            self.threshold.value() / 100,
            self.inventory.value,
            self.topics.value() or None,
        )

    def build(self) -> None:
        choices, labels, counts = self._choices(), self._workspace.project.phrase_labels, self._counts
        self._labels, self._building = labels, False
        self._show_options()
        self._workspace.tasks.start(
            lambda progress: prepare(choices, labels, counts, progress),
            lambda built: self._use(built, choices),
            title="Preparing the attributes" if self.current else "",
            key=self,
            owner=self,
        )
        self._building = True

    def _arrange(self) -> None:
        self.method.setAccessibleName("Method")
        self.inventory.setAccessibleName("Inventory of attributes")
        self._offer_inventories()
        self.background.setMenu(menu := QMenu(self))
        menu.addAction("Wikipedia", lambda: self._use_counts(None, "Wikipedia"))
        menu.addAction("Count text or CoNLL-U files, or open saved counts…", self.count_files)
        menu.addAction("Count a folder…", self._count_folder)
        menu.addAction("Save these counts…", self.save_counts)
        self._options = QFormLayout()
        self._options.addRow("Composition", self.compose)
        self._options.addRow("Selection", self.rule)
        self._options.addRow("Threshold", self.threshold)
        self._options.addRow("Topics", self.topics)
        self._options.addRow("Background corpus", self.background)
        options = box(self._options, "card")
        self.advanced = button("Advanced", lambda: options.setVisible(self.advanced.isChecked()), "link")
        self.advanced.setCheckable(True)
        self.setLayout(
            column(
                choice_row(self.method, self.inventory, self.advanced), options, self.remarks, self.download
            )
        )
        for widget in options, self.remarks, self.download:
            widget.hide()

    def _number(self, least: int, most: int, value: int, suffix: str = "", at_least: str = "") -> QSpinBox:
        spin = QSpinBox(minimum=least, maximum=most, value=value, suffix=suffix)
        spin.setKeyboardTracking(False)
        spin.setSpecialValueText(at_least)
        spin.valueChanged.connect(lambda: self.build())
        return spin

    def _show_options(self) -> None:
        self._options.setRowVisible(self.compose, self.method.value in CORPUS_METHODS)
        self._options.setRowVisible(self.threshold, self.rule.value == "threshold")
        self._options.setRowVisible(self.topics, self.method.value == "c-lda")

    def _use(self, built: Prepared, choices: Choices) -> None:
        self.current, self._building = built, False
        self._saved = self._in_use = choices
        say(self.remarks, "\n".join(built.remarks))
        lacks_encoder = built.setup.method in ENCODING_METHODS and built.setup.encoder is None
        self.download.setVisible(lacks_encoder and not runtime_problem())
        self._workspace.phrase_selector = built.selector
        self._workspace.legend_changed.emit()
        self.built.emit()
        self._workspace.apply(set_attribute_choices(choices))

    def _notice_cancel(self) -> None:
        if not (self._building and self.current) or self._workspace.tasks.is_running(self):
            return
        self._building = False
        self._show(self._in_use)

    def _show(self, choices: Choices) -> None:
        if choices.inventory not in [inventory for _, inventory in self._inventories]:
            self._inventories.append(("The project's own list", choices.inventory))
            self._offer_inventories()
        self.method.choose(choices.method)
        self.compose.choose(choices.compose)
        self.rule.choose(choices.rule)
        self.inventory.choose(choices.inventory)
        with QSignalBlocker(self.threshold), QSignalBlocker(self.topics):
            self.threshold.setValue(round(100 * choices.threshold))
            self.topics.setValue(choices.topics or 0)
        self._show_options()

    def _take_saved(self) -> None:
        self._saved = self._workspace.project.attribute_choices
        self._show(self._saved)
        self.build()

    def _follow_project(self) -> None:
        project = self._workspace.project
        if project.attribute_choices != self._saved:
            self._take_saved()
        elif self.method.value == "learned" and self._labels is not project.phrase_labels:
            self.build()

    def _offer_inventories(self) -> None:
        self.inventory.offer([*self._inventories, ("My own list…", _OWN_LIST)])

    def _choose_inventory(self) -> None:
        if self.inventory.value != _OWN_LIST:
            self.build()
            return
        self.inventory.choose(self._in_use.inventory)
        if path := ask_for_file(self, "Open a list of attributes, one a line"):
            self._workspace.tasks.start(
                lambda _: read_inventory(str(path)),
                lambda names: self._add_inventory(path, names),
                owner=self,
            )

    def _add_inventory(self, path: Path, inventory: Inventory) -> None:
        self._inventories.append((path.name, inventory))
        self._offer_inventories()
        self.inventory.choose(inventory)
        self.build()

    def count_files(self) -> None:
        if paths := ask_for_files(self, "Choose a background corpus"):
            self._count(paths)

    def _count_folder(self) -> None:
        if folder := ask_for_folder(self, "Choose a background corpus"):
            self._count([folder])

    def _count(self, paths: list[Path]) -> None:
        self._workspace.tasks.start(
            lambda progress: background_counts(paths, progress),
            lambda counts: self._use_counts(counts, paths[0].name),
            title="Counting the background corpus",
            key="background corpus",
            owner=self,
        )

    def _use_counts(self, counts: Counts | None, name: str) -> None:
        self._counts = counts
        self.background.setText(literal(name if len(name) < 24 else f"{name[:22]}…"))
        self.build()

    def save_counts(self) -> None:
        setup = self.chosen()
        if path := ask_where_to_save(
            self, "Save the counts", "Background", {COUNTS_SUFFIX: "Background counts"}
        ):
            save_in_background(self._workspace, path, lambda: write_counts(path, setup.background))

    def _download(self) -> None:
        with_encoder(self, self._workspace.tasks, "", self.build)


def choice_row(*parts: QWidget) -> QHBoxLayout:
    """The drop-down lists take the width that the buttons leave."""
    layout = row(*parts)
    for number, part in enumerate(parts):
        layout.setStretch(number, isinstance(part, Choice))
    return layout


def save_in_background(workspace: Workspace, path: Path, write: Callable[[], None]) -> None:
    workspace.tasks.start(lambda _: write(), lambda _: workspace.noticed.emit(f"Saved {path.name}."))
