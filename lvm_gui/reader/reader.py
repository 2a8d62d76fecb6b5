"""The reader: a heading, the legend, the sentences, and the bars below them."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame

from lvm_core.arrays import Ints
from lvm_core.progress import Progress
from lvm_core.study.results import Results
from lvm_core.wording import counted
from lvm_gui.reader.coding import code_by_key
from lvm_gui.reader.coding_bar import CodingBar
from lvm_gui.reader.filters import Filters
from lvm_gui.reader.legend import Legend
from lvm_gui.reader.sentence_view import SentenceView
from lvm_gui.reader.trial import Trial
from lvm_gui.widgets.basics import ShortLabel, box, button, column, row, tooltip, with_role
from lvm_gui.workspace import Listing, Workspace

_SAMPLED_SENTENCES = 500
_NEXT = "Go to the next sentence to which the model gives a code. The keys → and ← do so too."
_ATTRIBUTES = "Label adjective-noun phrases in English texts: “hot tea” is about temperature."


class Reader(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        with_role(self, "page")
        self._workspace = workspace
        self._sentences = workspace.corpus.units
        self._last_listing: Listing | None = None
        self._blind = False
        self._described: tuple[object, ...] = ()
        self.title, self.details = ShortLabel("title"), ShortLabel("muted")
        self._back = button("", self.go_back, "link")
        self.filters, self.legend = Filters(workspace), Legend(workspace)
        self.view, self.trial = SentenceView(workspace), Trial(workspace)
        self._add = button("Add documents…", lambda: workspace.requested.emit("add"), "primary")
        self.layer = QCheckBox("Attributes")
        self.layer.setToolTip(tooltip(_ATTRIBUTES))
        self.layer.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.coding_bar = CodingBar(workspace)
        self._next = button("Next highlight", lambda: self.view.step_to_code(1), "link", _NEXT)
        self._next.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        heading, facts = row(self.title, self._next, self._back, self._add), row(self.details, self.layer)
        heading.setStretch(0, 1)
        facts.setStretch(0, 1)
        top = column(heading, facts, self.filters, self.legend, margins=(16, 8, 12, 5), spacing=4)
        layout = column(box(top, "bar"), self.view, self.coding_bar, self.trial, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setMinimumWidth(460)
        self.filters.narrowed.connect(self._show_narrowed)
        self.layer.clicked.connect(lambda: workspace.requested.emit("layer"))
        workspace.legend_changed.connect(lambda: self.layer.setChecked(workspace.show_attributes))
        self.view.typed.connect(self._code)
        workspace.changed.connect(self._follow_change)
        workspace.view_changed.connect(self._follow_view)
        self._follow_view()

    def go_back(self) -> None:
        """From a listing to the document, and from a document to the last listing."""
        workspace, row = self._workspace, self._workspace.row
        if workspace.listing:
            workspace.show_document(workspace.document)
        elif listing := self._last_listing:
            workspace.show_units(*listing)
            if row in listing.rows:
                workspace.select(row, listing.column)

    def _code(self, key: str) -> None:
        if code_by_key(self._workspace, key):
            self.view.step(1)

    def _follow_change(self) -> None:
        workspace = self._workspace
        if workspace.corpus.units is not self._sentences:
            self._sentences, self._last_listing = workspace.corpus.units, None
        elif self._last_listing and (self._last_listing.column or 0) >= len(workspace.categories):
            self._last_listing = self._last_listing._replace(column=None)
        if workspace.blind and not self._blind:
            self._last_listing = None  # Reopening it would give its sentences' codes away.
            self._back.setVisible(workspace.listing is not None)
        self._blind = workspace.blind
        # With no model to ask, its room is better given to the sentences that are being coded.
        self.trial.setVisible(
            workspace.visible_results is not None or not (workspace.coder or workspace.blind)
        )
        self.view.lay_out()
        self._describe()

    def _follow_view(self) -> None:
        workspace, listing = self._workspace, self._workspace.listing
        workspace.tasks.cancel(self.filters)
        self.filters.setVisible(listing is not None)
        if listing:
            self._last_listing = listing
            self.filters.start(listing)
            self.title.setText(listing.title)
            self.view.show_rows(listing.rows)
            self.view.setFocus()
        elif len(workspace.corpus):
            self.title.setText(workspace.corpus.units.documents[workspace.document].name)
            self.view.show_rows(workspace.corpus.units.rows_of(workspace.document))
        else:
            self.title.setText("No documents yet")
        self._add.setVisible(not len(workspace.corpus))
        self._back.setText("Close the list" if listing else "Back to the list")
        self._back.setVisible(self._last_listing is not None)
        self._describe()

    def _show_narrowed(self, rows: Ints) -> None:
        workspace = self._workspace
        self.view.show_rows(rows)
        workspace.select(int(rows[0]) if len(rows) else None, workspace.listing and workspace.listing.column)
        self._describe()

    def _describe(self) -> None:
        workspace, rows, results = self._workspace, self.view.rows, self._workspace.visible_results
        self._next.setVisible(bool(results and len(rows) and not workspace.listing))
        described = workspace.corpus.units, results and results.run, id(rows)
        if described == self._described:
            return
        self._described = described
        workspace.tasks.cancel(self)
        count = counted(len(rows), "sentence")
        if listing := workspace.listing:
            of = f" of {len(listing.rows):,}" if len(rows) < len(listing.rows) else ""
            self.details.setText(f"{count}{of}  ·  ↑ ↓ to step, Enter to read one in its document")
        elif not len(rows):
            self.details.setText("Word, PDF or text files, or a table. You can also drop them on the window.")
        else:
            variables = workspace.corpus.variables.items()
            ends = [(name, values[rows[0]], values[rows[-1]]) for name, values in variables]
            facts = [count, *(f"{name}: {first}" for name, first, last in ends if first and first == last)]
            self.details.setText("  ·  ".join(facts))
            if results:
                workspace.tasks.start(
                    lambda progress: _reading_facts(results, rows, progress),
                    lambda more: self.details.setText("  ·  ".join([count, *more, *facts[1:]])),
                    key=self,
                    owner=self,
                    failed=lambda error: None,  # The highlights fail for the same cause, and report it.
                )


def _reading_facts(results: Results, rows: Ints, progress: Progress) -> list[str]:
    """How far this document is new to the model that reads it."""
    sample = rows[:: 1 + len(rows) // _SAMPLED_SENTENCES]
    seen = np.concatenate([explanation.seen for _, explanation in results.explain_rows(sample, progress)])
    facts = [f"the model knows {seen.mean():.0%} of its words"] if len(seen) else []
    if trained_on := int(results.run.seen[rows].sum()):
        facts.append(f"it was trained on {trained_on:,} of these sentences")
    return facts
