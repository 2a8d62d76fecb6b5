"""Make variables from the documents' names, or by banding numbers, with the outcome in view."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from lvm_core.corpus.codebook import name_key
from lvm_core.errors import InputError
from lvm_core.study.edits import variables as edits
from lvm_core.study.edits.edit import Edit
from lvm_core.study.project import Project
from lvm_core.tables.table import Cell, ResultTable, count_cell
from lvm_core.wording import counted, listed
from lvm_gui.widgets.basics import Choice, button, column, label, row, say
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

_SEPARATORS = {"_": "Underscore", "-": "Hyphen", " ": "Space", ".": "Full stop", ",": "Comma"}
_PREVIEWED = 200


class _DerivingDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, title: str, action: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(600, 460)
        self._workspace, self._form = workspace, QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.preview, self.note, self.problem = TableView(), label(role="muted"), label(role="warning")
        self.confirm = button(action, self._apply, "primary")
        self.confirm.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), self.confirm)
        self.setLayout(column(self._form, self.problem, self.preview, self.note, buttons, margins=16))
        self.problem.hide()
        self.finished.connect(self.deleteLater)

    def _edit(self) -> Edit:
        raise NotImplementedError

    def _outcome(self) -> Callable[[Project], ResultTable]:
        """What makes the preview from the edited project, in the background."""
        raise NotImplementedError

    def _try(self) -> None:
        project = self._workspace.project
        self.confirm.setEnabled(False)
        try:
            edit, outcome = self._edit(), self._outcome()
        except InputError as error:
            self._workspace.tasks.cancel(self)
            say(self.problem, str(error))
            return
        self._workspace.tasks.start(
            lambda _: outcome(edit.change(project)),
            self._show,
            key=self,
            owner=self,
            failed=lambda error: say(self.problem, str(error)),
        )

    def _show(self, table: ResultTable) -> None:
        self.problem.hide()
        self.preview.show_table(table)
        say(self.note, " ".join(table.notes))
        self.confirm.setEnabled(True)

    def _apply(self) -> None:
        self._workspace.apply_large(self._edit())
        self.accept()


class NamesDialog(_DerivingDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Variables from file names", "Add the variables")
        self._documents = [document.name for document in workspace.corpus.units.documents]
        bare = [name.rpartition("/")[2] for name in self._documents]
        self.separator = Choice(self._try, [(f"{name}  {mark}", mark) for mark, name in _SEPARATORS.items()])
        self.separator.choose(max(_SEPARATORS, key=lambda mark: sum(mark in name for name in bare)))
        counts = Counter(name.count(self.separator.value) + 1 for name in bare)
        self.names = QLineEdit(", ".join(f"part {n + 1}" for n in range(counts.most_common(1)[0][0])))
        self.names.textChanged.connect(self._try)
        self._form.addRow("Call the parts", self.names)
        self._form.addRow(
            "", label("As in: year, speaker, party. A blank skips a part.", "muted", wrap=False)
        )
        self._form.addRow("Separated by", self.separator)
        self.names.selectAll()
        self._try()

    @property
    def _variables(self) -> list[str]:
        return [name.strip() for name in re.split("[,;]", self.names.text())]

    def _edit(self) -> Edit:
        return edits.from_names(self._variables, self.separator.value)

    def _outcome(self) -> Callable[[Project], ResultTable]:
        variables, separator, documents = self._variables, self.separator.value, self._documents
        replaced = [
            name for name in self._workspace.corpus.variables if name_key(name) in map(name_key, variables)
        ]

        def table(_: Project) -> ResultTable:
            found = [edits.fields_in_name(name, variables, separator) for name in documents]
            kept = [place for place, name in enumerate(variables) if name]
            rows = [
                [Cell(name), *(Cell(fields[place] if fields else "") for place in kept)]
                for name, fields in zip(documents[:_PREVIEWED], found, strict=False)
            ]
            short = sum(not fields for fields in found)
            notes = [f"Too few parts for any value: {counted(short, 'name')}."] * bool(short)
            notes += [f"This replaces the values of {listed(replaced)}."] * bool(replaced)
            return ResultTable("Variables", ["Document", *(variables[place] for place in kept)], rows, notes)

        return table


class BandsDialog(_DerivingDialog):
    """`numeric` has the variables that hold numbers, with those numbers."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, numeric: dict[str, list[float]], first: str | None
    ) -> None:
        super().__init__(parent, workspace, "Band a number", "Add the bands")
        self._numeric = numeric
        self.variable = Choice(self._suggest, [(name, name) for name in numeric])
        self.variable.choose(first)
        self.edges, self.name = QLineEdit(), QLineEdit()
        for title, field in (
            ("Variable", self.variable),
            ("Bands begin at", self.edges),
            ("Call it", self.name),
        ):
            self._form.addRow(title, field)
        self.edges.textChanged.connect(self._try)
        self.name.textChanged.connect(self._try)
        self._suggest()

    def _suggest(self) -> None:
        thirds = np.quantile(self._numeric[self.variable.value], [1 / 3, 2 / 3], method="higher")
        self.edges.setText("; ".join(f"{edge:.10g}" for edge in np.unique(thirds)))
        self.name.setText(f"{self.variable.value} band")

    def _edges(self) -> list[float]:
        """A comma between digits is a decimal mark only where something else separates the numbers."""
        text = self.edges.text().strip()
        parts = [part for part in re.split(r",?\s+|;" if re.search(r"[\s;]", text) else ",", text) if part]
        edges = [edits.number_in(part) for part in parts]
        if None in edges:
            raise InputError(f"“{parts[edges.index(None)]}” is not a number.")
        return sorted({edge for edge in edges if edge is not None})

    def _edit(self) -> Edit:
        return edits.band(self.variable.value, self.name.text(), self._edges())

    def _outcome(self) -> Callable[[Project], ResultTable]:
        source = self.variable.value

        def table(project: Project) -> ResultTable:
            corpus = project.corpus
            *_, bands = corpus.part_variables.values()
            owners, lowest = corpus.units.parts.document_of.tolist(), {}
            for band, value in set(zip(bands, corpus.part_variables[source], strict=True)):
                lowest[band] = (edits.number_in(value) or 0) if band else np.inf
            counts = Counter(band for band, _ in set(zip(bands, owners, strict=True)))
            rows = [
                [Cell(band or "No number"), count_cell(counts[band])]
                for band in sorted(lowest, key=lowest.__getitem__)
            ]
            return ResultTable("Bands", ["Band", "Documents"], rows)

        return table
