"""The codebook with its keys, for whoever is coding while there is nothing to explain."""

from html import escape

from PySide6.QtWidgets import QTextBrowser

from lvm_gui.reader.coding import CODING_KEYS
from lvm_gui.theme import theme
from lvm_gui.workspace import Workspace


class CodebookGuide(QTextBrowser):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Codebook")
        self.document().setDocumentMargin(10)
        self._workspace = workspace
        self._shown: object = None

    def refresh(self) -> None:
        categories = self._workspace.corpus.categories
        if self._shown == (categories, theme.colours):
            return
        self._shown = categories, theme.colours
        lines = [
            f"<tr><td style='color:{theme.colours.muted}'>{CODING_KEYS[column : column + 1]}</td>"
            f"<td><b style='color:{theme.ink(category).name()}'>{escape(category.name)}</b>"
            f"<div>{escape(category.definition)}</div></td></tr>"
            for column, category in enumerate(categories)
        ]
        self.setHtml(f"<table cellpadding='5'>{''.join(lines)}</table>")
