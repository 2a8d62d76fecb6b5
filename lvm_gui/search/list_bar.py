"""The line above any list: narrow it, count it, sort it, code it and export it."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from lvm_core.analysis.search.narrowing import Condition, HasCode, meeting
from lvm_core.arrays import Ints
from lvm_core.progress import Progress
from lvm_gui.search.bulk import Ask, offer_coding
from lvm_gui.search.conditions import CodeCondition, Counts, describe, is_offered
from lvm_gui.widgets.basics import Choice, ShortLabel, box, button, column, row
from lvm_gui.workspace import Listing, Purpose, Workspace

_ORDERS = [("As listed", 0), ("Most likely first", -1), ("Least likely first", 1)]


class ListBar(QWidget):
    narrowed = Signal(object)
    """With the rows that are left, in their order."""

    def __init__(self, workspace: Workspace, ask_for_category: Ask) -> None:
        super().__init__()
        self._workspace, self._units = workspace, workspace.corpus.units
        self._listing: Listing | None = None
        self.conditions: list[Condition] = []
        self.codes, self.counts = CodeCondition(workspace, self, self.add), Counts(workspace, self, self.add)
        self._by_codes = self._link("Narrow by code ▾", "Keep the text with a code, or without it.")
        self._by_codes.clicked.connect(lambda: self.codes.open_below(self._by_codes))
        by_group = self._link(
            "By group ▾", "Count the list by document, speaker or variable, and keep a group."
        )
        by_group.clicked.connect(lambda: self.counts.open_below(by_group))
        self.order = Choice(self._narrow, _ORDERS)
        self.order.setAccessibleName("Order")
        self.order.setMinimumContentsLength(11)
        self._code, self.coding = (
            self._link("Code ▾", "Code all of them, or those that you tick."),
            QMenu(self),
        )
        self._code.setMenu(self.coding)
        self.coding.aboutToShow.connect(partial(offer_coding, workspace, self.coding, ask_for_category))
        export = self._link("Export…", "Write this list to Word or Excel, ready to quote.")
        export.clicked.connect(lambda: workspace.requested.emit("export_list"))
        self._lines = column(spacing=0)
        top = row(self._by_codes, by_group, self.order, None, self._code, export, spacing=4)
        self.setLayout(column(top, self._lines, spacing=2))
        workspace.hits_changed.connect(self._follow_hits)
        workspace.changed.connect(self._follow_change)

    def start(self, listing: Listing) -> None:
        """A list that is opened again keeps its conditions, and so does a search that is refined."""
        self._follow_change()
        workspace, last, self._listing = self._workspace, self._listing, listing
        if not (last and last.rows is listing.rows):
            workspace.ticked = set()
            self.order.choose(0)
            if not (last and last.purpose == listing.purpose == Purpose.SEARCH):
                self.conditions = []
        self._show_conditions()
        if (
            self.conditions
            or self.order.value
            or (workspace.hits and workspace.hits.rows is not listing.rows)
        ):
            self._narrow()

    def add(self, condition: Condition) -> None:
        self._set_conditions([*dict.fromkeys([*self.conditions, condition])])

    def _link(self, text: str, tip: str) -> QPushButton:
        link = button(text, lambda: None, "link", tip)
        link.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keys with the reader.
        return link

    def _remove(self, conditions: list[Condition]) -> None:
        self._set_conditions([other for other in self.conditions if other not in conditions])

    def _set_conditions(self, conditions: list[Condition]) -> None:
        self.conditions = conditions
        self._show_conditions()
        self._narrow()

    def _show_conditions(self) -> None:
        while item := self._lines.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        lines: dict[object, list[Condition]] = {}
        for condition in self.conditions:
            lines.setdefault(condition if isinstance(condition, HasCode) else condition[0], []).append(
                condition
            )
        for own in lines.values():
            text = ShortLabel()
            text.setText(describe(self._workspace, own))
            remove = button("✕", partial(self._remove, own), "link", "Remove this condition.")
            remove.setAccessibleName(f"Remove: {text.text()}")
            line = row(remove, text, spacing=4)
            line.setStretch(1, 1)
            self._lines.addWidget(box(line))

    def _follow_hits(self) -> None:
        workspace = self._workspace
        if workspace.listing and workspace.listing.purpose != Purpose.SEARCH:
            self._narrow()
        elif workspace.hits is None and self._listing and self._listing.purpose == Purpose.SEARCH:
            self._listing = None

    def _follow_change(self) -> None:
        """A code that changes takes no unit from under the user's eyes. Only what is hidden or gone does."""
        workspace, listing = self._workspace, self._workspace.listing
        if self._units is not workspace.corpus.units:
            self._units, self._listing, self.conditions = workspace.corpus.units, None, []
        self._by_codes.setVisible(bool(workspace.categories and (workspace.coder or not workspace.blind)))
        self._code.setVisible(bool(listing and listing.can_be_ticked))
        self.order.setVisible(bool(listing and listing.column is not None and workspace.visible_results))
        offered = [condition for condition in self.conditions if is_offered(workspace, condition)]
        if offered != self.conditions or (self.order.value and not workspace.visible_results):
            self.order.choose(self.order.value if workspace.visible_results else 0)
            self._set_conditions(offered)

    def _narrow(self) -> None:
        workspace, listing = self._workspace, self._workspace.listing
        if listing is None or self._listing is None or listing.rows is not self._listing.rows:
            return
        project, results, hits = workspace.project, workspace.visible_results, workspace.hits
        conditions, order = self.conditions, self.order.value

        def narrow(_: Progress) -> Ints:
            rows = hits.among(listing.rows).rows if hits else listing.rows
            rows = rows[meeting(conditions, project, results)[rows]]
            if order and results and listing.column is not None:
                return rows[np.argsort(order * results.probabilities[rows, listing.column], kind="stable")]
            return rows

        workspace.tasks.start(narrow, self.narrowed.emit, key=self, owner=self)
