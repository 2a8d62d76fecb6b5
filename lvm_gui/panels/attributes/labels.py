"""The phrases that the user has labelled, which `learned` learns from and every method is scored on."""

from PySide6.QtWidgets import QWidget

from lvm_core.attributes.labels import Label, relabelled
from lvm_core.formats.tabular.phrases import Labelled, read_labels, write_labels
from lvm_core.study.edits.settings import set_phrase_labels
from lvm_core.tables.table import Cell, ResultTable
from lvm_core.wording import counted
from lvm_gui.dialogs.files import ask_for_file, ask_where_to_save
from lvm_gui.panels.attributes.method import save_in_background
from lvm_gui.widgets.basics import button, column, label, row, say
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

TABLE_KINDS = {".csv": "CSV table", ".xlsx": "Excel workbook"}
FILLS = 1000
"""A stretch factor that leaves nothing to the empty space below."""
_HOW = (
    "Label a phrase under Phrase, or import a table with the columns adjective, noun, attribute and, if "
    "several people labelled, coder."
)
_MOST_ROWS = 1000


class LabelsPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: tuple[Label, ...] = ()
        self.load = button("Import…", self._import)
        self.export = button("Export…", self._export)
        self.clear = button(
            "Remove all", lambda: workspace.apply(set_phrase_labels(())), tip="You can undo this."
        )
        self.note, self.skipped, self.table = label(role="muted"), label(role="warning"), TableView()
        self.table.chosen.connect(lambda line, _: workspace.choose_phrase(*self._shown[line].phrase))
        self.setLayout(
            layout := column(
                self.note, row(self.load, self.export, self.clear, None), self.skipped, self.table, None
            )
        )
        layout.setStretchFactor(self.table, FILLS)
        self.skipped.hide()
        workspace.opened.connect(self.skipped.hide)

    def refresh(self) -> None:
        labels = self._workspace.project.phrase_labels
        self._shown = labels[::-1][:_MOST_ROWS]
        columns = 2 + any(each.coder for each in self._shown)
        rows = [
            [Cell(str(phrase)), Cell(", ".join(attributes)), Cell(coder)][:columns]
            for phrase, attributes, coder in self._shown
        ]
        self.table.show_table(
            ResultTable("Labelled phrases", ["Phrase", "Attribute", "Coder"][:columns], rows)
        )
        for widget in self.table, self.export, self.clear:
            widget.setVisible(bool(labels))
        cut = f" These are the latest {_MOST_ROWS:,}." if len(labels) > _MOST_ROWS else ""
        self.note.setText(f"{counted(len(labels), 'label')}, kept in the project.{cut}" if labels else _HOW)

    def _import(self) -> None:
        if path := ask_for_file(self, "Import labelled phrases"):
            self._workspace.tasks.start(
                lambda _: read_labels(path), self._add, title="Reading the labels", owner=self
            )

    def _add(self, labelled: Labelled) -> None:
        self._workspace.apply(
            set_phrase_labels(relabelled(self._workspace.project.phrase_labels, labelled.labels))
        )
        say(self.skipped, "\n".join(map(str, labelled.skipped)))

    def _export(self) -> None:
        labels = self._workspace.project.phrase_labels
        if path := ask_where_to_save(self, "Export the labels", "Labelled phrases", TABLE_KINDS):
            save_in_background(self._workspace, path, lambda: write_labels(path, labels))
