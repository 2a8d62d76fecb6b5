"""Edit the codebook beside the text. Each change takes effect at once, and can be undone."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from lvm_core.corpus.codebook import name_key
from lvm_core.exporting.codebook import write_codebook
from lvm_core.study.edits import codebook as edits
from lvm_core.study.edits.edit import together
from lvm_core.wording import counted
from lvm_gui.dialogs.codebook.details import CategoryDetails
from lvm_gui.dialogs.codebook.entry import show_add
from lvm_gui.dialogs.codebook.merging import MergeDialog
from lvm_gui.dialogs.codebook.tree import CategoryTree
from lvm_gui.dialogs.companion import Companion
from lvm_gui.dialogs.files import TABLES, ask_where_to_save, write_in_background
from lvm_gui.dialogs.messages import confirm
from lvm_gui.widgets.basics import button, column, label, row, search_box
from lvm_gui.workspace import Workspace


def show_codebook(parent: QWidget, workspace: Workspace) -> None:
    dialog = CodebookDialog.shown(parent, workspace)
    if workspace.column is not None and workspace.column < len(workspace.corpus.categories):
        dialog.tree.choose(workspace.corpus.categories[workspace.column].id)
        dialog.details.definition.setFocus()


class CodebookDialog(Companion):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Codebook")
        self.resize(740, 540)
        # To the right, so that the highlights can be seen to follow a definition.
        self.move(parent.mapToGlobal(QPoint(max(0, parent.width() - self.width() - 8), parent.height() // 8)))
        self.tree = CategoryTree()
        self.tree.allow_moves()
        self.search = search_box("Find a category", lambda: self.tree.narrow_to(self.search.text()))
        self.details = CategoryDetails(workspace, lambda: self.tree.selected_ids)
        self._empty = label("Add your categories one by one, or import a whole codebook.", "muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._count = label(role="muted", wrap=False)
        self._arrange_button = button("Arrange ▾", lambda: None, tip="You can also drag categories.")
        self._arrange_button.setMenu(self._arrange_menu())
        self._export_button = button(
            "Export…", self._export, tip="As a table, or for NVivo, MAXQDA or ATLAS.ti."
        )
        listing = column(self.search, self.tree, row(button("Add", self.add), self._arrange_button, None))
        sides = row(listing, self.details, self._empty, spacing=18)
        for place, stretch in enumerate((4, 5, 5)):
            sides.setStretch(place, stretch)
        bring_in = button("Import…", partial(show_add, self, workspace), tip="Paste or open definitions.")
        self.set_body(sides, bring_in, self._export_button, self._count)
        self.tree.currentItemChanged.connect(self._show_current)
        self.tree.move_wanted.connect(self._move)
        self.refresh()

    def add(self, parent: int | None = None) -> None:
        taken = {name_key(category.name) for category in self.workspace.corpus.categories}
        name = next(
            name for number in range(1, len(taken) + 2) if (name := f"category {number}") not in taken
        )
        self.details.finish()
        self.search.clear()
        self.workspace.apply(edits.add_category(name, parent=parent))
        self.tree.choose(self.workspace.corpus.categories[-1].id)
        self.details.name.setFocus()
        self.details.name.selectAll()

    def refresh(self) -> None:
        categories = self.workspace.corpus.categories
        self.tree.show_codebook(categories)
        self._empty.setVisible(not categories)
        self._count.setText(counted(len(categories), "category") if categories else "")
        for widget in self._arrange_button, self._export_button:
            widget.setEnabled(bool(categories))
        self._show_current()

    def save(self) -> None:
        self.details.finish()

    def abandon(self) -> None:
        self.details.abandon()

    def _arrange_menu(self) -> QMenu:
        menu, tree = QMenu(self), self.tree
        entries: list[tuple[str, str, Callable[[], object]]] = [
            ("Add a subcategory", "Ins", lambda: self.add(tree.current_id)),
            ("Move up", "Alt+Up", partial(tree.shift, -1)),
            ("Move down", "Alt+Down", partial(tree.shift, 1)),
            ("Move under the one above", "Alt+Right", tree.nest),
            ("Move out of its parent", "Alt+Left", tree.unnest),
            ("Merge into…", "", self._merge),
            ("Delete…", "Del", self._delete),
        ]
        for text, keys, run in entries:
            action = QAction(text, tree, shortcut=QKeySequence(keys))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(lambda _=False, run=run: run())
            tree.addAction(action)
        menu.addActions(tree.actions())
        tree.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        return menu

    def _show_current(self) -> None:
        current = self.tree.current_id
        self.details.show_category(
            next((c for c in self.workspace.corpus.categories if c.id == current), None)
        )

    def _move(self, category_ids: list[int], parent: int | None, before: int | None) -> None:
        moves = (edits.move_category(category_id, parent, before) for category_id in category_ids)
        self.workspace.apply(together("Move category", *moves))

    def _merge(self) -> None:
        self.details.finish()
        if (source := self.details.shown) and len(self.workspace.corpus.categories) > 1:
            MergeDialog(self, self.workspace, source).open()

    def _delete(self) -> None:
        self.details.finish()
        chosen, shown = self.tree.selected_ids, self.details.shown
        what = f"“{shown.name}” with all its" if shown and chosen == [shown.id] else ""
        question = f"Delete {what or counted(len(chosen), 'category') + ' with all their'} codes?"
        if chosen and confirm(self, f"{question} Subcategories stay, and move up.", "Delete"):
            self.workspace.apply(together("Delete category", *map(edits.delete_category, chosen)))

    def _export(self) -> None:
        self.details.finish()
        categories = self.workspace.corpus.categories
        kinds = {**TABLES, ".qdc": "Codebook for NVivo, MAXQDA or ATLAS.ti"}
        if path := ask_where_to_save(self, "Export the codebook", "Codebook", kinds):
            write_in_background(self.workspace, path, lambda _: write_codebook(path, categories))
