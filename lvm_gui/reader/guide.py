"""The codebook with its keys, for whoever is coding while there is nothing to explain."""

from html import escape

from PySide6.QtWidgets import QTextBrowser

from lvm_core.corpus.codebook import Category, outline
from lvm_gui.reader.coding import keys_of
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
        keys = keys_of(categories)
        lines = [
            f"<tr><td style='color:{theme.colours.muted}'>{keys.get(column, '')}</td>"
            f"<td style='padding-left:{5 + 18 * depth}px'>"
            f"<b style='color:{theme.ink(categories[column]).name()}'>{escape(categories[column].name)}</b>"
            f"{_definition(categories[column])}</td></tr>"
            for column, depth in outline(categories)
        ]
        self.setHtml(f"<table cellpadding='5'>{''.join(lines)}</table>")


def _definition(category: Category) -> str:
    """Nothing where it only repeats the name."""
    return "" if category.definition in category.name else f"<div>{escape(category.definition)}</div>"
