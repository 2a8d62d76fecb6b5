"""Edit the codebook. Each change takes effect at once, and can be undone."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QIcon, QPixmap
from PySide6.QtWidgets import (
    QColorDialog,
    QDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPlainTextEdit,
    QWidget,
)

from lvm_core.corpus.codebook import Category, name_key
from lvm_core.corpus.colours import colour_of
from lvm_core.study.codebooks import ready_codebooks
from lvm_core.study.edits import codebook as edits
from lvm_gui.dialogs.messages import confirm
from lvm_gui.widgets.basics import box, button, column, label, literal, row
from lvm_gui.workspace import Workspace


def show_codebook(parent: QWidget, workspace: Workspace) -> None:
    CodebookDialog(parent, workspace).open()


class _Description(QPlainTextEdit):
    edited = Signal()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.edited.emit()


class CodebookDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Codebook")
        self.resize(720, 440)
        self._workspace = workspace
        self._shown: Category | None = None
        self.categories, self.name, self.description = QListWidget(), QLineEdit(), _Description()
        self.categories.setAccessibleName("Categories")
        self.name.setAccessibleName("Name")
        self.description.setAccessibleName("Description")
        self.description.setTabChangesFocus(True)
        self.description.setPlaceholderText("When does a sentence get this code?")
        self._colour = button("Colour…", self._recolour)
        self.merge, self.ready = (
            button("Merge into…", lambda: None),
            button("Add a ready codebook…", lambda: None),
        )
        self.merge.setMenu(QMenu(self.merge))
        self.ready.setMenu(self._ready_menu())
        self._details = box(
            column(
                label("Name", "heading"),
                row(self.name, self._colour),
                label("Description", "heading"),
                self.description,
                row(self.merge, button("Delete", self._delete), None),
            )
        )
        self._empty = label("Add your own categories, or start from a ready codebook.", "muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        sides = row(
            column(self.categories, row(button("Add", self.add), self.ready)),
            self._details,
            self._empty,
            spacing=16,
        )
        sides.setStretch(1, 1)
        sides.setStretch(2, 1)
        self.setLayout(column(sides, row(None, button("Done", self.accept, "primary")), margins=16))
        self.categories.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.categories.currentRowChanged.connect(self._show_current)
        self.name.editingFinished.connect(self._rename)
        self.description.edited.connect(self._describe)
        self.finished.connect(self._finish)
        workspace.changed.connect(self._refresh)
        self._refresh()

    def add(self) -> None:
        taken = {name_key(category.name) for category in self._workspace.corpus.categories}
        name = next(
            name for number in range(1, len(taken) + 2) if (name := f"category {number}") not in taken
        )
        self._workspace.apply(edits.add_category(name))
        self.categories.setCurrentRow(self.categories.count() - 1)
        self.name.setFocus()
        self.name.selectAll()

    def _refresh(self) -> None:
        categories, current = self._workspace.corpus.categories, self.categories.currentRow()
        with QSignalBlocker(self.categories):
            while self.categories.count() > len(categories):
                self.categories.takeItem(len(categories))
            for number, category in enumerate(categories):
                item = self.categories.item(number) or QListWidgetItem(self.categories)
                item.setText(category.name)
                item.setIcon(_swatch(category))
            self.categories.setCurrentRow(min(max(current, 0), len(categories) - 1))
        self._empty.setVisible(not categories)
        self._show_current()

    def _show_current(self) -> None:
        categories, menu = self._workspace.corpus.categories, self.merge.menu()
        before, self._shown = self._shown, categories[self.categories.currentRow()] if categories else None
        self._details.setVisible(self._shown is not None)
        if self._shown != before:  # A training that ends meanwhile must not wipe what is being typed.
            self.name.setText(self._shown.name if self._shown else "")
            self.description.setPlainText(self._shown.definition if self._shown else "")
            self._colour.setIcon(_swatch(self._shown) if self._shown else QIcon())
        menu.clear()
        for target in categories:
            if self._shown and target != self._shown:
                merge = edits.merge_categories(self._shown.id, target.id)
                menu.addAction(literal(target.name), partial(self._workspace.apply, merge))
        self.merge.setEnabled(len(categories) > 1)

    def _rename(self) -> None:
        if (category := self._shown) and (name := self.name.text()) != category.name:
            self.name.setText(category.name)  # It stays if the new one is refused.
            self._workspace.apply(edits.rename_category(category.id, name))

    def _describe(self) -> None:
        if self._shown:
            self._workspace.apply(edits.define_category(self._shown.id, self.description.toPlainText()))

    def _recolour(self) -> None:
        if (category := self._shown) and (
            colour := QColorDialog.getColor(QColor(colour_of(category)), self)
        ).isValid():
            self._workspace.apply(edits.recolour_category(category.id, colour.name()))

    def _delete(self) -> None:
        if (category := self._shown) and confirm(
            self, f"Delete “{category.name}” with all its codes?", "Delete"
        ):
            self._workspace.apply(edits.delete_category(category.id))

    def _ready_menu(self) -> QMenu:
        menu = QMenu(self)
        for codebook in ready_codebooks().values():
            adopt = partial(self._workspace.apply, edits.adopt_codebook(codebook.categories))
            menu.addAction(literal(f"{codebook.name} ({len(codebook.categories)})"), adopt)
        return menu

    def _finish(self) -> None:
        self.deleteLater()
        self._describe()
        self._rename()


def _swatch(category: Category) -> QIcon:
    pixmap = QPixmap(12, 12)
    pixmap.fill(QColor(colour_of(category)))
    return QIcon(pixmap)
