"""Delete documents, either so that Undo brings them back or for good."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from lvm_core.study.edits.documents import delete_documents
from lvm_core.study.study import Study
from lvm_core.wording import counted, listed
from lvm_gui.widgets.basics import button, column, label, row
from lvm_gui.workspace import Workspace

_UNDOABLE = "Codes and memos on this text go with it. Undo brings everything back."
_FINAL = (
    "This cannot be undone, and nor can anything that you did before. No word that only this text has stays "
    "in the project file, its models or the stored word vectors, so the model is trained again. Backups, "
    "exports, saved models and colleagues’ copies are yours to delete, as are quotations in other memos."
)


def ask_and_delete(parent: QWidget, workspace: Workspace, documents: Sequence[int]) -> None:
    DeleteDialog(parent, workspace, documents).open()


class DeleteDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, documents: Sequence[int]) -> None:
        super().__init__(parent)
        self._workspace, self._documents, self._units = workspace, documents, workspace.corpus.units
        self.setWindowTitle("Delete documents")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(460)
        names = [f"“{self._units.documents[document].name}”" for document in documents]
        self.final, self._consequence = (
            QCheckBox("For good, as when consent is withdrawn"),
            label(role="muted"),
        )
        self.delete = button("", self._delete, "primary")
        self.final.toggled.connect(self._explain)
        question, buttons = (
            label(f"Delete {listed(names, 4)}?", "heading"),
            row(None, button("Cancel", self.reject), self.delete),
        )
        self.setLayout(column(question, self.final, self._consequence, None, buttons, margins=18, spacing=10))
        self._consequence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._consequence.setMinimumHeight(5 * self.fontMetrics().height())
        self._explain()

    def _explain(self) -> None:
        self._consequence.setText(_FINAL if self.final.isChecked() else _UNDOABLE)
        self.delete.setText("Delete for good" if self.final.isChecked() else "Delete")

    def _delete(self) -> None:
        workspace = self._workspace
        if workspace.rewriting or workspace.corpus.units is not self._units:
            workspace.noticed.emit("The documents changed meanwhile, so nothing was deleted.")
        elif self.final.isChecked() and any(task.essential for task in workspace.tasks.running):
            self._consequence.setText("A file is still being written. Try again when that has finished.")
            return
        elif self.final.isChecked():
            _erase(workspace, self._documents)
        else:
            workspace.apply_large(delete_documents(self._documents))
        self.accept()


def _erase(workspace: Workspace, documents: Sequence[int]) -> None:
    had_model, examples = workspace.run is not None, list[str]()

    def erase(study: Study) -> None:
        from lvm_core.study.erasing import erase_documents

        examples.extend(erase_documents(study, documents))

    def announce() -> None:
        quoting = f" So did {counted(len(examples), 'example')} in the codebook: {listed(examples, 3)}."
        workspace.noticed.emit(
            f"{counted(len(documents), 'document')} went for good.{quoting * bool(examples)}"
        )
        if had_model:
            workspace.requested.emit("train")

    workspace.tasks.stop()  # Work that is under way could store the text's vectors again.
    workspace.set_run(None, workspace.corpus.units)
    workspace.rewrite(erase, announce)
