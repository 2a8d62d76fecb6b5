"""The table of variables, with the ways to make more."""

from PySide6.QtWidgets import QWidget

from lvm_core.corpus.codebook import name_key
from lvm_core.errors import InputError
from lvm_core.study.edits import variables as edits
from lvm_core.study.edits.edit import Edit, together
from lvm_gui.dialogs.companion import Companion
from lvm_gui.dialogs.messages import ask_for_text, inform
from lvm_gui.dialogs.variables.deriving import BandsDialog, NamesDialog
from lvm_gui.dialogs.variables.grid import Values, VariableGrid, document_values
from lvm_gui.widgets.basics import button, column, label, row
from lvm_gui.workspace import Workspace

_ABOUT = "Groups compares documents by these. Type into selected cells, or paste from a spreadsheet."
_QUICKLY_REWRITTEN = 20_000


def show_variables(parent: QWidget, workspace: Workspace) -> None:
    VariablesDialog.shown(parent, workspace)


class VariablesDialog(Companion):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Variables")
        self.resize(800, 540)
        self._shown: tuple[object, object] = None, None
        self.grid = VariableGrid()
        self._from_names = button("From file names…", lambda: NamesDialog(self, workspace).open())
        self._of_one = button("Rename…", self._rename), button("Delete", self._delete)
        ways = button("Add a variable…", self._add), self._from_names, button("Band a number…", self._band)
        self.set_body(column(row(*ways, None, *self._of_one), self.grid, label(_ABOUT, "muted")))
        self.grid.edited.connect(self._set)
        self.grid.selectionModel().currentChanged.connect(self._enable)
        self.refresh()

    def refresh(self) -> None:
        corpus = self.workspace.corpus
        if corpus.part_variables is self._shown[0] and corpus.units.documents is self._shown[1]:
            return
        if corpus.units.documents is not self._shown[1]:
            self.grid.setEnabled(False)  # Its rows may be other documents by now.
        self._shown = corpus.part_variables, corpus.units.documents

        def show(values: Values) -> None:
            self.grid.cells.show_values([document.name for document in corpus.units.documents], values)
            self.grid.setEnabled(True)
            self._enable()

        self.workspace.tasks.start(lambda _: document_values(corpus), show, key=self, owner=self)

    def _enable(self) -> None:
        self._from_names.setEnabled(bool(self.grid.cells.documents))
        for widget in self._of_one:
            widget.setEnabled(self.grid.variable is not None)

    def _apply(self, edit: Edit) -> None:
        large = len(self.workspace.corpus.units.parts) > _QUICKLY_REWRITTEN
        (self.workspace.apply_large if large else self.workspace.apply)(edit)

    def _set(self, values: dict[str, dict[int, str]]) -> None:
        self._apply(together("Edit variable", *(edits.set_values(*own) for own in values.items())))

    def _add(self) -> None:
        if name := ask_for_text(self, "Add a variable", "Its name, such as party or age:"):
            if name_key(name) in map(name_key, self.workspace.corpus.variables):
                raise InputError(f"There is a variable called “{name}” already.")
            self._apply(edits.set_values(name, {0: ""}))

    def _rename(self) -> None:
        if (old := self.grid.variable) and (
            name := ask_for_text(self, "Rename", "The variable’s name:", old)
        ):
            self._apply(edits.rename_variable(old, name))

    def _delete(self) -> None:
        if name := self.grid.variable:
            self._apply(edits.delete_variable(name))
            self.workspace.noticed.emit(f"Deleted the variable “{name}”. Undo brings it back.")

    def _band(self) -> None:
        variables = self.workspace.corpus.part_variables

        def find(_: object) -> dict[str, list[float]]:
            found = {name: [*map(edits.number_in, {*values} - {""})] for name, values in variables.items()}
            numbers = {name: [number for number in own if number is not None] for name, own in found.items()}
            return {name: own for name, own in numbers.items() if 2 * len(own) > len(found[name])}

        def show(numeric: dict[str, list[float]]) -> None:
            if numeric:
                BandsDialog(self, self.workspace, numeric, self.grid.variable).open()
            else:
                inform(self, "No variable holds numbers, such as an age or a year.")

        self.workspace.tasks.start(find, show, owner=self)
