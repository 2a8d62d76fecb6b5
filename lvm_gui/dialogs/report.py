"""Choose what goes into the report, write it in the background, and open it."""

from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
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

from lvm_core.analysis.model_coders import model_names, needs_training, usual_import
from lvm_core.analysis.variables import grouping_variables, usual_variables, weight_variables
from lvm_core.report.document import ReportOptions, write_report
from lvm_core.study.choosing import Plan, plan_training
from lvm_core.wording import counted
from lvm_gui.dialogs.encoder import with_encoder
from lvm_gui.dialogs.files import ask_where_to_save
from lvm_gui.widgets.basics import Choice, button, column, label, row
from lvm_gui.workspace import Workspace

_VISIBLE_VARIABLES = 6
_SCOPES = {"Whichever the data allow": None, "These documents only": False, "Documents like these": True}


class Offer(NamedTuple):
    """What a report of this project can have."""

    variables: list[str]
    usual: list[str]
    weights: list[str]
    imported: str | None
    plan: Plan | None
    """For the training that has to come first, if any does."""


def show_report(parent: QWidget, workspace: Workspace) -> None:
    project, run = workspace.project, workspace.run

    def look(_: object) -> Offer:
        corpus, imported = project.corpus, None if run else usual_import(project)
        variables = grouping_variables(corpus), usual_variables(corpus), weight_variables(corpus)
        return Offer(*variables, imported, plan_training(project) if needs_training(project, run) else None)

    workspace.tasks.start(look, lambda offer: ReportDialog(parent, workspace, offer).open(), key="report")


class ReportDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, offer: Offer) -> None:
        super().__init__(parent)
        self._parent, self._workspace, self._offer = parent, workspace, offer
        self._by_hand: dict[str, bool] = {}
        """What the user has ticked or unticked. A report without text has no other variables."""
        self.setWindowTitle("Write a report")
        self.setMinimumWidth(500)
        self.finished.connect(self.deleteLater)
        path, project = workspace.study.path, workspace.project
        self.title = QLineEdit(path.stem if path else "Report")
        self.variables = QListWidget()
        self.variables.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for name in offer.variables:
            QListWidgetItem(name, self.variables)
        self._tick()
        self.variables.itemChanged.connect(self._note_by_hand)
        lines = min(len(offer.variables), _VISIBLE_VARIABLES)
        self.variables.setFixedHeight(
            lines * max(self.variables.sizeHintForRow(0), self.fontMetrics().height()) + 8
        )
        self.crossed = QCheckBox("Also compare each two of them at once")
        self.weight = Choice(options=[("None", None), *((name, name) for name in offer.weights)])
        own = [("The project's own model", None)] * bool(workspace.run or offer.plan)
        self.model = Choice(options=[*own, *((name, name) for name in model_names(project, None))])
        self.model.choose(offer.imported)
        self.scope = Choice(options=_SCOPES.items())
        self.no_text = QCheckBox("Leave out all text of the corpus")
        self.then_open = QCheckBox("Open it in the browser, which can print it to PDF")
        self.then_open.setChecked(True)
        passages = label(_about_passages(len(project.quoted), project.corpus.unit_name), "muted")
        self.no_text.toggled.connect(passages.setDisabled)
        self.no_text.toggled.connect(self._tick)

        form = QFormLayout(horizontalSpacing=14, verticalSpacing=9)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("&Title", self.title)
        form.addRow("&Compare by", self.variables)
        form.addRow("", self.crossed)
        form.addRow("Survey &weights", self.weight)
        form.addRow("&Model", self.model)
        for field, least in (self.variables, 1), (self.crossed, 2):
            form.setRowVisible(field, len(offer.variables) >= least)
        for choice in self.weight, self.model:
            form.setRowVisible(choice, choice.count() > 1)
        form.addRow("Draw conclusions &about", self.scope)
        form.addRow("Passages", passages)
        form.addRow("", self.no_text)
        form.addRow("", self.then_open)
        write = button("Write the report…", self.write, "primary")
        write.setDefault(True)
        about = "One HTML file with the methods, codebook, agreement, held-out scores and groups."
        if offer.plan and not offer.imported:
            about += " A model is trained for it first, on your codes as they are now."
        buttons = row(None, button("Cancel", self.reject), write)
        self.setLayout(column(label(about), form, buttons, margins=18, spacing=14))

    def options(self) -> ReportOptions:
        ticked = [item.text() for item in self._items() if item.checkState() == Qt.CheckState.Checked]
        comparisons = [
            *combinations(ticked, 1),
            *(combinations(ticked, 2) if self.crossed.isChecked() else ()),
        ]
        title, with_text = self.title.text().strip() or "Report", not self.no_text.isChecked()
        return ReportOptions(
            title, comparisons, self.weight.value, self.scope.value, with_text, self.model.value
        )

    def write(self) -> None:
        options = self.options()
        if path := ask_where_to_save(self, "Save the report", options.title, {".html": "Web page"}):
            plan = None if options.imported else self._offer.plan
            _write(self._parent, self._workspace, path, options, plan, self.then_open.isChecked())
            self.accept()

    def _items(self) -> list[QListWidgetItem]:
        return [self.variables.item(line) for line in range(self.variables.count())]

    def _tick(self, without_text: bool = False) -> None:
        with QSignalBlocker(self.variables):
            for item in self._items():
                ticked = self._by_hand.get(item.text(), item.text() in self._offer.usual and not without_text)
                item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def _note_by_hand(self, item: QListWidgetItem) -> None:
        self._by_hand[item.text()] = item.checkState() == Qt.CheckState.Checked


def _write(
    parent: QWidget,
    workspace: Workspace,
    path: Path,
    options: ReportOptions,
    plan: Plan | None,
    then_open: bool,
) -> None:
    project, run = workspace.project, workspace.run
    if plan:
        project = replace(project, settings=plan.now or plan.wanted)

    def written(_: None) -> None:
        workspace.noticed.emit(f"Wrote {path.name}.")
        if then_open:
            QDesktopServices.openUrl(QUrl.fromLocalFile(path))

    def start() -> None:
        workspace.tasks.start(
            lambda progress: write_report(path, project, run, options, progress),
            written,
            title="Writing the report",
            essential=True,
        )

    if plan and plan.missing and not plan.now:
        with_encoder(parent, workspace.tasks, plan.missing, start)
    else:
        start()


def _about_passages(count: int, unit: str) -> str:
    if count:
        return f"The {counted(count, unit)} that you chose, with any memos."
    return "A clear case of each category. To choose your own, use Code › Quote in the report."
