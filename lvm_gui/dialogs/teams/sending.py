"""Choose the documents that another coder gets."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QSpinBox, QWidget

from lvm_core.corpus.coding import check_human
from lvm_core.errors import InputError
from lvm_core.storage.project_file import SUFFIX
from lvm_core.study.teams import random_overlap, send_to_coder
from lvm_core.wording import counted
from lvm_gui.dialogs.files import ask_where_to_save, write_in_background
from lvm_gui.widgets.basics import button, column, label, row
from lvm_gui.workspace import Workspace

_ABOUT = (
    "They get a project with these documents and the codebook, and nobody’s answers. It opens in blind mode. "
    "When it comes back, choose File > Merge a colleague’s copy."
)
_USUAL_OVERLAP = 0.2
_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def show_send(parent: QWidget, workspace: Workspace) -> None:
    SendDialog(parent, workspace).open()


class SendDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Send to a coder")
        self.resize(560, 540)
        self._workspace, self._project = workspace, workspace.project
        self._ticked: set[int] = set()
        names = [document.name for document in workspace.corpus.units.documents]
        self.coder = QLineEdit(placeholderText="Leave it empty, and they are asked for it")
        self.coder.setAccessibleName("Their name")
        self.documents = QListWidget()
        self.documents.setAccessibleName("Documents")
        self.documents.setUniformItemSizes(True)
        self.documents.addItems(names)
        self.how_many = QSpinBox(minimum=1, maximum=len(names))
        self.how_many.setAccessibleName("How many")
        self.how_many.setValue(round(_USUAL_OVERLAP * len(names)))
        self.count, self.send = (
            label(role="muted", wrap=False),
            button("Save their copy…", self._send, "primary"),
        )
        ways = row(
            label("A random overlap of", wrap=False),
            self.how_many,
            None,
            button("All", lambda: self._tick(set(range(len(names)))), "link"),
            button("None", lambda: self._tick(set()), "link"),
        )
        self.setLayout(
            column(
                label("Send to a coder", "title"),
                label(_ABOUT, "muted"),
                row(label("Their name", wrap=False), self.coder),
                ways,
                self.documents,
                row(self.count, None, button("Cancel", self.reject), self.send),
                margins=16,
                spacing=10,
            )
        )
        self.how_many.valueChanged.connect(self._draw)
        self.documents.itemChanged.connect(self._follow)
        self.finished.connect(self.deleteLater)
        self._count()
        self._draw()

    def _draw(self) -> None:
        project, count = self._project, self.how_many.value()
        self._workspace.tasks.start(
            lambda _: set(random_overlap(project.corpus, count, project.settings.seed)),
            self._tick,
            key=self,
            owner=self,
        )

    def _tick(self, documents: set[int]) -> None:
        self._ticked = documents
        with QSignalBlocker(self.documents):
            for number in range(self.documents.count()):
                self.documents.item(number).setCheckState(_TICKED if number in documents else _UNTICKED)
        self._count()

    def _follow(self, item: QListWidgetItem) -> None:
        (self._ticked.add if item.checkState() == _TICKED else self._ticked.discard)(self.documents.row(item))
        self._count()

    def _count(self) -> None:
        self.count.setText(f"{len(self._ticked):,} of {counted(self.documents.count(), 'document')}")
        self.send.setEnabled(bool(self._ticked))

    def _send(self) -> None:
        project, documents, coder = self._project, sorted(self._ticked), self.coder.text().strip()
        own = self._workspace.study.path
        name = f"{own.stem if own else 'Study'} for {check_human(coder) if coder else 'a coder'}"
        if path := ask_where_to_save(self, "Save the coder’s copy", name, {SUFFIX: "Project"}):
            if own and path.resolve() == own:
                raise InputError("That is this project’s own file. Give the copy another name.")
            write_in_background(
                self._workspace, path, lambda _: send_to_coder(project, path, documents, coder)
            )
            self.accept()
