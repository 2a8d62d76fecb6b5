"""The categories as a tree, which asks for a move when one is dragged."""

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QDropEvent, QIcon, QPixmap
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from lvm_core.corpus.codebook import Category, Codebook, lineage, name_key, outline
from lvm_core.tables.levels import READABLE
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import tooltip

_ID = Qt.ItemDataRole.UserRole
_ALONE = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
_Drop = QTreeWidget.DropIndicatorPosition


def swatch(category: Category) -> QIcon:
    pixmap = QPixmap(12, 12)
    pixmap.fill(theme.category(category))
    return QIcon(pixmap)


class CategoryTree(QTreeWidget):
    """It never moves an item itself: it shows whatever codebook it is given."""

    move_wanted = Signal(list, object, object)
    """The ids, their new parent's, and the sibling's that they go before. None for the top, or last."""

    def __init__(self) -> None:
        super().__init__()
        self._categories: Codebook = ()
        self._items: dict[int, QTreeWidgetItem] = {}
        self._search = ""
        self.setAccessibleName("Categories")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(16)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def allow_moves(self) -> None:
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QTreeWidget.DragDropMode.InternalMove)
        self.setAutoExpandDelay(600)

    @property
    def current_id(self) -> int | None:
        return _id_of(self.currentItem())

    @property
    def selected_ids(self) -> list[int]:
        """From top to bottom."""
        return [category_id for category_id, item in self._items.items() if item.isSelected()]

    def show_codebook(self, categories: Codebook) -> None:
        before, self._categories = self._categories, categories
        if [(c.id, c.parent) for c in before] != [(c.id, c.parent) for c in categories]:
            self._rebuild()
            before = ()
        unchanged = set(before)
        for category in categories:
            if category not in unchanged:
                self._describe(category)
        sets = {category.one_of for category in categories}
        widest = max((self.fontMetrics().horizontalAdvance(_set_label(name)) for name in sets), default=0)
        self.setColumnWidth(1, min(widest + 16, 130))
        self.setColumnHidden(1, not widest)

    def choose(self, category_id: int) -> None:
        self.setCurrentItem(self._items[category_id], 0, _ALONE)
        self.scrollToItem(self._items[category_id])

    def narrow_to(self, search: str) -> None:
        """Show the categories whose name or definition has these letters, and those above them."""
        self._search = key = name_key(search)
        found = [c.id for c in self._categories if key in name_key(f"{c.name} {c.definition}")]
        shown = {above for own in found for above in lineage(self._categories, own)} if key else self._items
        for category_id, item in self._items.items():
            item.setHidden(category_id not in shown)
        if key:
            self.expandAll()

    def shift(self, step: int) -> None:
        """Ask to move the current category past its neighbour above (-1) or below (1)."""
        if item := self.currentItem():
            family = item.parent() or self.invisibleRootItem()
            place = family.indexOfChild(item) + step
            if 0 <= place < family.childCount():
                self._ask([item], item.parent(), family.child(place + (step > 0)))

    def nest(self) -> None:
        """Ask to move it under the sibling above."""
        if item := self.currentItem():
            family = item.parent() or self.invisibleRootItem()
            if place := family.indexOfChild(item):
                self._ask([item], family.child(place - 1), None)

    def unnest(self) -> None:
        if (item := self.currentItem()) and (parent := item.parent()):
            self._ask([item], parent.parent(), self._after(parent))

    def dropEvent(self, event: QDropEvent) -> None:
        target, position = self.itemAt(event.position().toPoint()), self.dropIndicatorPosition()
        event.setDropAction(Qt.DropAction.IgnoreAction)  # Or Qt would remove the dragged items.
        event.accept()
        self.stopAutoScroll()
        self.setState(QTreeWidget.State.NoState)
        self.viewport().update()
        chosen = [self._items[category_id] for category_id in self.selected_ids]
        dragged = [item for item in chosen if item.parent() not in chosen]
        if target is None or position in (_Drop.OnViewport, _Drop.OnItem):
            self._ask(dragged, target, None)
        else:
            before = target if position == _Drop.AboveItem else self._after(target)
            while before in dragged:
                before = self._after(before)
            self._ask(dragged, target.parent(), before)

    def _after(self, item: QTreeWidgetItem) -> QTreeWidgetItem | None:
        family = item.parent() or self.invisibleRootItem()
        return family.child(family.indexOfChild(item) + 1)

    def _ask(
        self, items: list[QTreeWidgetItem], parent: QTreeWidgetItem | None, before: QTreeWidgetItem | None
    ) -> None:
        self.move_wanted.emit([_id_of(item) for item in items], _id_of(parent), _id_of(before))

    def _rebuild(self) -> None:
        categories, current, selected = self._categories, self.current_id, self.selected_ids
        line, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        expanded = {own: item.isExpanded() for own, item in self._items.items() if item.childCount()}
        with QSignalBlocker(self):
            self._items = {}
            self.clear()
            for column, _ in outline(categories):
                category = categories[column]
                above = self._items.get(category.parent) if category.parent is not None else None
                item = self._items[category.id] = QTreeWidgetItem(above or self.invisibleRootItem())
                item.setData(0, _ID, category.id)
            self.setRootIsDecorated(self.topLevelItemCount() < len(categories))
            for category_id, item in self._items.items():
                item.setExpanded(expanded.get(category_id, len(categories) <= READABLE))
            self.narrow_to(self._search)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
            if current in self._items:
                self.choose(current)
            elif categories:
                self.setCurrentIndex(self.model().index(min(max(line, 0), self.topLevelItemCount() - 1), 0))
            for category_id in self._items.keys() & selected:
                self._items[category_id].setSelected(True)

    def _describe(self, category: Category) -> None:
        item = self._items[category.id]
        item.setText(0, category.name)
        item.setIcon(0, swatch(category))
        item.setToolTip(0, tooltip(f"{category.name}\n{category.definition}".strip()))
        item.setText(1, _set_label(category.one_of))
        item.setForeground(1, self.palette().placeholderText())


def _set_label(name: str) -> str:
    return name and f"one of {name}"


def _id_of(item: QTreeWidgetItem | None) -> int | None:
    return None if item is None else item.data(0, _ID)
