"""The guide, readable offline."""

import re
from itertools import product
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QPixmap,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from lvm_gui.theme import theme
from lvm_gui.widgets.basics import row
from lvm_gui.workspace import Workspace
from lvm_resources import RESOURCES

# A wheel carries the pages among its resources; a checkout has them at its top.
_DOCS = next(folder for folder in (RESOURCES / "docs", RESOURCES.parents[1] / "docs") if folder.is_dir())
FOLDER = _DOCS / "guide"
_PICTURE_WIDTH = 700


def show_manual(parent: QWidget, workspace: Workspace) -> None:
    (parent.findChild(Manual) or Manual(parent)).show()


class _Page(QTextBrowser):
    def show_markdown(self, text: str) -> None:
        self.setMarkdown(text)
        whole = QTextCursor(self.document())
        whole.beginEditBlock()  # One new layout, rather than one for each change.
        block = self.document().begin()
        while block.isValid():
            if block.blockFormat().headingLevel():
                _dress_heading(block)
            block = block.next()
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _dress_table(frame)
        whole.endEditBlock()

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        picture, ratio = QPixmap(str(FOLDER / QUrl(name).path())), self.devicePixelRatioF()
        width = round(min(picture.width(), _PICTURE_WIDTH) * ratio)
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        self.resize(1040, 660)
        self._pages = _pages()
        self.contents, self.page = QListWidget(), _Page(openLinks=False)
        self.contents.addItems([_title(path) for path in self._pages])
        self.contents.setFixedWidth(230)
        self.contents.setWordWrap(True)
        self.page.document().setDocumentMargin(22)
        self.page.setFont(theme.font(1.1))
        self.setLayout(row(self.contents, self.page, margins=12))
        self.contents.currentRowChanged.connect(self._show)
        self.page.anchorClicked.connect(self._follow)
        self.finished.connect(self.deleteLater)
        self.contents.setCurrentRow(0)

    def _show(self, number: int) -> None:
        self.page.show_markdown(self._pages[number].read_text(encoding="utf-8"))

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
            return
        if (path := FOLDER / link.path()) in self._pages:
            self.contents.setCurrentRow(self._pages.index(path))
        self.page.scrollToAnchor(link.fragment())


def _pages() -> list[Path]:
    """In the order of the guide's index."""
    index = (FOLDER / "README.md").read_text(encoding="utf-8")
    return [FOLDER / name for name in re.findall(r"\]\(([\w-]+\.md)\)", index)]


def _title(path: Path) -> str:
    return path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")


def _dress_heading(block: QTextBlock) -> None:
    """Qt names no headings, so give each the anchor that GitHub would."""
    form, anchor = block.blockFormat(), QTextCharFormat()
    form.setTopMargin(20)
    form.setBottomMargin(8)
    anchor.setAnchor(True)
    anchor.setAnchorNames([re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")])
    cursor = QTextCursor(block)
    cursor.setBlockFormat(form)
    cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor)
    cursor.mergeCharFormat(anchor)


def _dress_table(table: QTextTable) -> None:
    form = table.format()
    form.setBorder(0)
    form.setCellPadding(6)
    form.setTopMargin(6)
    form.setBottomMargin(10)
    table.setFormat(form)
    for place in product(range(table.rows()), range(table.columns())):
        cell = table.cellAt(*place)
        ruled = cell.format().toTableCellFormat()
        ruled.setBottomBorder(1)
        ruled.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        ruled.setBottomBorderBrush(QColor(theme.colours.line))
        cell.setFormat(ruled)
