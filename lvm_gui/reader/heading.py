"""The lines above the text: what is open, and what is known of it."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from lvm_core.arrays import Ints
from lvm_core.corpus.corpus import Unit
from lvm_core.progress import Progress
from lvm_core.study.choosing import encoder_of
from lvm_core.study.results import Results
from lvm_core.wording import counted
from lvm_gui.reader.cutting import offer_units
from lvm_gui.reader.unit_view import UnitView
from lvm_gui.widgets.basics import ShortLabel, button, column, row, tooltip
from lvm_gui.workspace import Purpose, Workspace

_SAMPLED_CHARACTERS = 50_000
_NEXT = "Go to the next text to which the model gives a code. The keys → and ← do so too."
_ATTRIBUTES = "Label adjective-noun phrases in English texts: “hot tea” is about temperature."
_UNIT = "What gets a code. You can change it at any time: no passage is lost."
_DOT = "  ·  "


class Heading(QWidget):
    def __init__(self, workspace: Workspace, view: UnitView, go_back: Callable[[], object]) -> None:
        super().__init__()
        self._workspace, self._view = workspace, view
        self._described: tuple[object, ...] = ()
        self.title, self.details = ShortLabel("title"), ShortLabel("muted")
        self.back = button("", go_back, "link")
        self._add = button("Add documents…", lambda: workspace.requested.emit("add"), "primary")
        self._next = button("Next highlight", lambda: view.step_to_code(1), "link", _NEXT)
        self._all = button("Show all categories", self._show_all, "link")
        self.unit, self._units = button("", lambda: None, "link", _UNIT), QMenu(self)
        self.unit.setMenu(self._units)
        self._units.aboutToShow.connect(self._offer_units)
        self.layer = QCheckBox("Attributes")
        self.layer.setToolTip(tooltip(_ATTRIBUTES))
        self.layer.clicked.connect(lambda: workspace.requested.emit("layer"))
        for part in self._next, self._all, self.unit, self.layer:
            part.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keys with the reader.
        top = row(self.title, self._all, self._next, self.back, self._add)
        facts = row(self.details, self.unit, self.layer)
        top.setStretch(0, 1)
        facts.setStretch(0, 1)
        self.setLayout(column(top, facts, spacing=2))
        workspace.legend_changed.connect(self.refresh)
        workspace.document_changed.connect(self.refresh)

    def refresh(self) -> None:
        workspace, corpus, listing = self._workspace, self._workspace.corpus, self._workspace.listing
        self._add.setVisible(not corpus.units.documents)
        self._next.setVisible(bool(workspace.visible_results and len(self._view.rows) and not listing))
        self._all.setVisible(any(category.id in workspace.hidden for category in workspace.categories))
        self.unit.setText(f"By {corpus.unit_name} ▾")
        self.unit.setVisible(len(corpus) > 0 and not listing)
        self.layer.setChecked(workspace.show_attributes)
        self.layer.setVisible(len(corpus) > 0 and corpus.language == "en")
        self.back.setText("Close the list" if listing else "Back to the list")
        results = workspace.visible_results
        described = self._view.flow, workspace.document, id(corpus.variables), results and results.run
        if described != self._described:
            self._described = described
            workspace.tasks.cancel(self)
            self._describe()

    def _describe(self) -> None:
        workspace, corpus, rows = self._workspace, self._workspace.corpus, self._view.rows
        if listing := workspace.listing:
            of = f" of {len(listing.rows):,}" if len(rows) < len(listing.rows) else ""
            count = counted(len(rows), corpus.unit_name) + of
            lead = "The likeliest first" if listing.purpose == Purpose.REVIEW else count
            self.title.setText(listing.title)
            self.details.setText(f"{lead}{_DOT}↑ ↓ to step, Enter to read one in its document")
        elif workspace.document >= len(corpus.units.documents):
            self.title.setText("No documents yet")
            self.details.setText("Word, PDF or text files, or a table. You can also drop them on the window.")
        else:
            self._describe_document()

    def _describe_document(self) -> None:
        workspace, corpus, results = self._workspace, self._workspace.corpus, self._workspace.visible_results
        name, rows = corpus.units.documents[workspace.document].name, corpus.units.rows_of(workspace.document)
        sample = rows[:: 1 + len(rows) // 50].tolist() + rows[-1:].tolist()
        values = {name: {own[row] for row in sample} for name, own in corpus.variables.items()}
        facts = [f"{name}: {min(own)}" for name, own in values.items() if len(own) == 1 and min(own)]
        if len(self._view.rows) > len(rows):
            self.title.setText(f"All {counted(len(corpus), corpus.unit_name)}")
            self.details.setText(_DOT.join([name, *facts]))
            return
        count = [counted(len(rows), corpus.unit_name)] * (corpus.unit != Unit.DOCUMENT)
        self.title.setText(name)
        self.details.setText(_DOT.join([*count, *facts]))
        if results and len(rows) and results.run.previewed is None:
            workspace.tasks.start(
                lambda progress: _reading_facts(results, rows, progress),
                lambda more: self.details.setText(_DOT.join([*count, *facts, *more])),
                key=self,
                owner=self,
                failed=lambda error: None,  # The highlights fail for the same cause, and report it.
            )

    def _offer_units(self) -> None:
        self._units.clear()
        offer_units(self._workspace, self._units)

    def _show_all(self) -> None:
        self._workspace.hidden = set()
        self._workspace.legend_changed.emit()


def _reading_facts(results: Results, rows: Ints, progress: Progress) -> list[str]:
    """How far this document is new to a model that has learned from codes."""
    if not len(results.run.model.fingerprints):
        return []
    units = results.corpus.units
    sample = rows[:: 1 + int((units.ends[rows] - units.starts[rows]).sum()) // _SAMPLED_CHARACTERS]
    facts = []
    if not encoder_of(results.run.model.settings):  # An encoder reads words that no coded text has.
        seen = np.concatenate([explanation.seen for _, explanation in results.explain_rows(sample, progress)])
        facts = [f"the model knows {seen.mean():.0%} of its words"] if len(seen) else []
    if results.run.revision is None and (trained_on := int(results.run.seen[rows].sum())):
        facts.append(f"it was trained on {counted(trained_on, results.corpus.unit_name)} of it")
    return facts
