"""Choose what goes into the report, write it in the background, and open it."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from lvm_core.analysis.groups import grouping_variables, is_audited
from lvm_core.report.document import ReportOptions, needs_training, usual_variables, write_report
from lvm_core.wording import counted
from lvm_gui.dialogs.encoder import with_encoder
from lvm_gui.dialogs.files import ask_where_to_save
from lvm_gui.training import CONTEXT_MODEL
from lvm_gui.widgets.basics import Choice, button, column, label, row
from lvm_gui.workspace import Workspace

_VISIBLE_VARIABLES = 6


def show_report(parent: QWidget, workspace: Workspace) -> None:
    project, run = workspace.project, workspace.run

    def look(_: object) -> tuple[dict[str, bool], bool]:
        usual = usual_variables(project.corpus)
        return {name: name in usual for name in grouping_variables(project.corpus)}, needs_training(
            project, run
        )

    workspace.tasks.start(look, lambda found: ReportDialog(parent, workspace, *found).open(), key="report")


class ReportDialog(QDialog):
    def __init__(
        self, parent: QWidget, workspace: Workspace, variables: dict[str, bool], trains: bool
    ) -> None:
        """`variables` says for each whether it is ticked at first."""
        super().__init__(parent)
        self._parent, self._workspace, self._trains = parent, workspace, trains
        self.setWindowTitle("Write a report")
        self.setMinimumWidth(500)
        self.finished.connect(self.deleteLater)
        path, project = workspace.study.path, workspace.project
        self.title = QLineEdit(path.stem if path else "Report")
        self.variables = QListWidget()
        self.variables.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for name, ticked in variables.items():
            item = QListWidgetItem(name, self.variables)
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        lines = min(len(variables), _VISIBLE_VARIABLES)
        self.variables.setFixedHeight(
            lines * max(self.variables.sizeHintForRow(0), self.fontMetrics().height()) + 8
        )
        self.scope = Choice(options=[("These documents", False), ("Documents like these", True)])
        self.scope.choose(not is_audited(project))
        self.no_text = QCheckBox("Leave out all text of the corpus")
        self.then_open = QCheckBox("Open it in the browser, which can print it to PDF")
        self.then_open.setChecked(True)
        passages = label(_about_passages(len(project.quoted)), "muted")
        self.no_text.toggled.connect(passages.setDisabled)

        form = QFormLayout(horizontalSpacing=14, verticalSpacing=9)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("&Title", self.title)
        form.addRow("&Compare by", self.variables)
        form.setRowVisible(self.variables, bool(variables))
        form.addRow("&Intervals speak of", self.scope)
        form.addRow("Passages", passages)
        form.addRow("", self.no_text)
        form.addRow("", self.then_open)
        write = button("Write the report…", self.write, "primary")
        write.setDefault(True)
        about = "One HTML file with the methods, codebook, agreement, held-out scores and groups."
        if trains:
            about += " A model is trained for it first, on your codes as they are now."
        buttons = row(None, button("Cancel", self.reject), write)
        self.setLayout(column(label(about), form, buttons, margins=18, spacing=14))

    def options(self) -> ReportOptions:
        items = map(self.variables.item, range(self.variables.count()))
        ticked = [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]
        title = self.title.text().strip() or "Report"
        return ReportOptions(title, ticked, self.scope.value, with_text=not self.no_text.isChecked())

    def write(self) -> None:
        options = self.options()
        if path := ask_where_to_save(self, "Save the report", options.title, {".html": "Web page"}):
            _write(self._parent, self._workspace, path, options, self._trains, self.then_open.isChecked())
            self.accept()


def _write(
    parent: QWidget, workspace: Workspace, path: Path, options: ReportOptions, trains: bool, then_open: bool
) -> None:
    project, run = workspace.project, workspace.run

    def written(_: None) -> None:
        workspace.noticed.emit(f"Wrote {path.name}.")
        if then_open:
            QDesktopServices.openUrl(QUrl.fromLocalFile(path))

    def start() -> None:
        workspace.tasks.start(
            lambda progress: write_report(path, project, run, options, progress),
            written,
            title="Writing the report",
        )

    if trains and project.settings.name == CONTEXT_MODEL:
        with_encoder(parent, workspace.tasks, project.settings.encoder, start)
    else:
        start()


def _about_passages(count: int) -> str:
    if count:
        return f"The {counted(count, 'sentence')} that you chose, with any memos."
    return "A clear case of each category. To choose your own, use Code › Quote in the report."
