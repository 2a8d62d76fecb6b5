"""Say what the shares lack, and lead through an audit: draw it, code it, enlarge it or discard it."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QSpinBox

from lvm_core.analysis.groups import Groups
from lvm_core.analysis.model_coders import ModelCoder
from lvm_core.arrays import Ints
from lvm_core.errors import InputError
from lvm_core.study.audit import USUAL_SIZE, Audit
from lvm_core.study.edits import codebook as edits_codebook
from lvm_core.study.edits import settings as edits
from lvm_core.study.edits.edit import together
from lvm_core.wording import counted
from lvm_gui.widgets.basics import box, button, column, label, row, say, with_role
from lvm_gui.workspace import Purpose, Workspace

MIN_SIZE, MAX_SIZE = 30, 20_000


class AuditCard(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._model: ModelCoder | None = None
        self.warning, self.text = label(role="warning"), label()
        self.bar = QProgressBar(textVisible=False)
        self.size_box = QSpinBox(minimum=MIN_SIZE, maximum=MAX_SIZE, singleStep=50, value=USUAL_SIZE)
        self.size_box.setAccessibleName("Size of the sample")
        self.start = button("Start an audit", self._start)
        self.resume = button("Code the sample", self._resume, "primary")
        self.finish = button("Show the corrected shares", self._finish, "primary")
        self.read = button("Read the sample", self._read, "link")
        self.enlarge = button("Add 100", self._enlarge, "link", "Enlarge the sample, for narrower intervals.")
        self.discard = button("Discard", self._discard, "link", "Your codes are kept.")
        self._offer = box(row(self.start, self.size_box, None))
        self._actions = box(row(self.resume, self.finish, self.read, self.enlarge, None, self.discard))
        parts = self.warning, self.text, self.bar, self._offer, self._actions
        with_role(self, "card").setLayout(column(*parts, margins=9, spacing=6))

    def refresh(self, groups: Groups | None = None, advice: str = "") -> None:
        """`groups` are the shares on view, if any are, and `advice` is what to code for the rough ones."""
        workspace, audit, unit = self._workspace, self._audit, self._workspace.corpus.unit_name
        self._model = groups.model if groups else None
        left = len(self._rows_to_code())
        unaudited = bool(groups and ((groups.by_model > 0).any(axis=0) & ~groups.audited.any(axis=0)).any())
        offered, text = unaudited and not left, ""
        if audit and left:
            text = f"Audit: {len(audit.rows) - left:,} of {counted(len(audit.rows), unit)} coded."
            self.bar.setRange(0, len(audit.rows))
            self.bar.setValue(len(audit.rows) - left)
        elif audit and workspace.blind:
            text = f"The audit is complete: all {len(audit.rows):,} {unit}s are coded."
        elif offered and workspace.project.audit and not audit:
            text = "The corpus has changed since the last audit, which no longer speaks for it."
        elif offered:
            text = (
                "An audit is such a sample." if advice else "To test these estimates, code a random sample."
            )
        elif audit:
            text = f"Corrected by an audit of {counted(len(audit.rows), unit)}."
        say(self.warning, advice)
        say(self.text, text)
        self.size_box.setSuffix(f" {unit}s")
        self.bar.setVisible(left > 0)
        self._offer.setVisible(offered)
        self._actions.setVisible(audit is not None)
        self.resume.setVisible(left > 0)
        self.finish.setVisible(not left and workspace.blind)
        settled = not left and not workspace.blind
        self.read.setVisible(settled)
        self.enlarge.setVisible(settled and audit is not None and len(audit.rows) < int(audit.frame.sum()))
        self.setVisible(bool(advice or text))

    @property
    def _audit(self) -> Audit | None:
        audit = self._workspace.project.audit
        return audit if audit and audit.covers(self._workspace.corpus) else None

    def _rows_to_code(self) -> Ints:
        project = self._workspace.project
        return (
            self._audit.rows_to_code(project.corpus, project.truth_coder) if self._audit else np.zeros(0, int)
        )

    def _has_coder(self) -> bool:
        workspace, truth = self._workspace, self._workspace.project.truth_coder
        workspace.requested.emit("start_coder")
        if workspace.coder and truth not in (None, workspace.corpus.coder_named(workspace.coder)):
            raise InputError(
                f"Only the codes of {truth} count in this project, so an audit by {workspace.coder} would "
                f"correct nothing. Code as {truth}, or let everybody's codes count."
            )
        return workspace.coder is not None

    def _start(self) -> None:
        workspace = self._workspace
        if self._has_coder() and (model := self._model):
            # A loaded model's own categories must be in the codebook before anybody can code them.
            adopt = edits_codebook.adopt_codebook(model.categories[len(workspace.corpus.categories) :])
            draw = edits.start_audit(
                model.probabilities, self.size_box.value(), workspace.project.settings.seed
            )
            workspace.changed.connect(self._resume, Qt.ConnectionType.SingleShotConnection)
            workspace.apply_large(together(draw.label, adopt, draw))

    def _resume(self) -> None:
        if len(rows := self._rows_to_code()) and self._has_coder():
            self._workspace.show_units(
                f"Audit: code each {self._workspace.corpus.unit_name}", rows, purpose=Purpose.SAMPLE
            )

    def _finish(self) -> None:
        self._workspace.set_coding(None, blind=False)
        self._workspace.show_document(self._workspace.document)

    def _read(self) -> None:
        if self._audit:
            self._workspace.show_units("The audit's sample", self._audit.rows)

    def _enlarge(self) -> None:
        self._workspace.apply(edits.enlarge_audit(100))
        self._resume()

    def _discard(self) -> None:
        self._workspace.apply(edits.discard_audit())
        if self._workspace.listing and self._workspace.listing.audit:
            self._finish()
