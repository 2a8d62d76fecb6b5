"""Every colour and font, named by meaning, with a light and a dark value."""

import sys
from functools import lru_cache
from pathlib import Path
from string import Template
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from lvm_core.corpus.codebook import Category
from lvm_core.corpus.colours import colour_of
from lvm_resources import RESOURCES

ICONS = RESOURCES / "icons"


class Colours(NamedTuple):
    window: str
    page: str
    line: str
    text: str
    muted: str
    accent: str
    accent_fill: str
    on_accent: str
    selected: str
    hover: str
    track: str
    warning: str
    warning_fill: str
    good: str
    bad: str
    human: str
    model: str
    hit: str


LIGHT = Colours(
    window="#f4f5f7", page="#ffffff", line="#dcdfe5", text="#1d2330", muted="#636b7a",
    accent="#2459c4", accent_fill="#2a62d4", on_accent="#ffffff", selected="#e9f0fd", hover="#eceef2",
    warning="#8a5200", warning_fill="#fff4dc", good="#0b7a5a", bad="#bb3e14",
    human="#8b93a3", model="#2a62d4", track="#e6e8ed", hit="#ffe98a",
)  # fmt: skip
DARK = Colours(
    window="#1b1e24", page="#23272f", line="#383e4a", text="#e5e8ee", muted="#9ba3b2",
    accent="#8ab4ff", accent_fill="#3b72e0", on_accent="#ffffff", selected="#2b374e", hover="#2e333d",
    warning="#f2c063", warning_fill="#3a3120", good="#55d1a7", bad="#ff9470",
    human="#8b93a3", model="#6c9cf5", track="#121419", hit="#5c4a12",
)  # fmt: skip

_READING_FAMILIES = ["Charter", "Georgia", "Noto Serif", "DejaVu Serif"]
_ROLES = {
    "window": ("Window",),
    "page": ("Base", "Button", "ToolTipBase"),
    "hover": ("AlternateBase",),
    "line": ("Mid", "Dark", "Light"),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText"),
    "muted": ("PlaceholderText",),
    "accent": ("Link",),
    "accent_fill": ("Highlight", "Accent"),
    "on_accent": ("HighlightedText",),
}


class Theme(QObject):
    """Follows the system's light or dark setting, unless the user has chosen one."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self.choice = "system"
        self._scale = 1.0

    @property
    def enlarged(self) -> bool:
        return self._scale > 1

    @property
    def dark(self) -> bool:
        return self.colours is DARK

    def install(self, choice: str = "system") -> None:
        QApplication.setStyle("Fusion")
        if sys.platform == "linux":  # Its fallback font is much wider than those of Windows and macOS.
            font = QApplication.font()
            font.setFamilies(["Noto Sans", font.family()])
            QApplication.setFont(font)
        QGuiApplication.styleHints().colorSchemeChanged.connect(lambda: self.choose(self.choice))
        self.choose(choice)

    def choose(self, choice: str) -> None:
        """One of "system", "light" and "dark"."""
        self.choice = choice
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setPalette(self._palette())
        application.setStyleSheet(self._style_sheet())
        self.changed.emit()

    def enlarge(self, scale: float) -> None:
        """Scale every font, for a lecture room."""
        QApplication.setFont(self.font(scale / self._scale))
        self._scale = scale
        self.choose(self.choice)

    def category(self, category: Category, alpha: float = 1.0) -> QColor:
        """For bars and tints."""
        return QColor(_tint(colour_of(category), alpha, self.dark))

    def ink(self, category: Category) -> QColor:
        """The category's colour, dark or light enough for text."""
        return QColor(_with_lightness(colour_of(category), 0.8 if self.dark else 0.25))

    def font(self, scale: float = 1.0, bold: bool = False) -> QFont:
        font = QApplication.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setBold(bold)
        return font

    def reading_font(self, zoom: float = 1.0) -> QFont:
        font = self.font(1.27 * zoom)
        font.setFamilies(_READING_FAMILIES)
        return font

    def _palette(self) -> QPalette:
        palette = QPalette()
        for meaning, roles in _ROLES.items():
            for role in roles:
                palette.setColor(QPalette.ColorRole[role], QColor(getattr(self.colours, meaning)))
        for role in _ROLES["text"]:
            palette.setColor(
                QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], QColor(self.colours.human)
            )
        return palette

    def _style_sheet(self) -> str:
        size = QApplication.font().pointSizeF()
        template = Template(Path(__file__).with_name("style.qss").read_text(encoding="utf-8"))
        sizes = {"title_size": f"{size * 1.4:.1f}pt", "hero_size": f"{size * 2.4:.1f}pt"}
        return template.substitute(self.colours._asdict(), icons=ICONS.as_posix(), **sizes)


@lru_cache(1024)
def _tint(name: str, alpha: float, dark: bool) -> QColor:
    """A dark colour would vanish on a dark page, and as a tint would turn grey on a light one."""
    too_dark = QColor(name).lightnessF() < (0.5 if dark else 0.36 * (alpha < 1))
    colour = QColor(_with_lightness(name, 0.5) if too_dark else name)
    colour.setAlphaF(alpha)
    return colour


@lru_cache(1024)
def _with_lightness(name: str, lightness: float) -> QColor:
    colour = QColor(name)
    return QColor.fromHslF(colour.hslHueF(), min(colour.hslSaturationF(), 0.7), lightness)


theme = Theme()
