"""What an import would give: its size, its first units with their codes, and its summary."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import zip_longest
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QTabWidget, QTextBrowser, QWidget

from lvm_core.arrays import MISSING, YES
from lvm_core.corpus.codebook import MAX_CATEGORIES, Category, Codebook
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.cutting import QUESTION, SPEAKER, values_of
from lvm_core.formats.files import check_output
from lvm_core.formats.summary import Summary, write_skipped
from lvm_core.importing.corpus import Imported
from lvm_core.wording import counted
from lvm_gui.dialogs.files import ask_where_to_save
from lvm_gui.tasks import Tasks
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import box, button, column, label, row, say

_UNITS_SHOWN, _CODERS_SHOWN, _LONGEST_SHOWN, _LINES_SHOWN = 25, 4, 600, 200
_TILES = 5


def page_view(name: str) -> QTextBrowser:
    view = QTextBrowser(openLinks=False)
    view.setAccessibleName(name)
    view.setProperty("role", "card")
    view.document().setDocumentMargin(12)
    return view


class Outcome(QWidget):
    def __init__(self, tasks: Tasks, inputs: Sequence[Path]) -> None:
        super().__init__()
        self._tasks, self._inputs, self._summary = tasks, inputs, Summary()
        self.figures = [
            (label(role="title", wrap=False), label(role="muted", wrap=False)) for _ in range(_TILES)
        ]
        self._cards = [box(column(*pair, margins=(12, 6, 12, 7), spacing=0), "card") for pair in self.figures]
        self.units, self.summary = page_view("Preview"), page_view("Summary")
        self.note = label(role="muted")
        self.save = button("Save a list of all that is skipped…", self._save_skipped, "link")
        self.tabs = QTabWidget()
        self.tabs.addTab(box(column(self.units, margins=(0, 10, 0, 0))), "Preview")
        self.tabs.addTab(box(column(self.summary, row(self.save, None), margins=(0, 10, 0, 0))), "Summary")
        self.setLayout(column(row(*self._cards), self.tabs, self.note))
        self.show_import(None, None)

    def show_import(self, imported: Imported | None, known: Corpus | None) -> None:
        corpus, self._summary = imported or (Corpus(), Summary())
        figures = _figures(corpus, known) if imported else []
        for card, (number, noun), figure in zip_longest(self._cards, self.figures, figures[:_TILES]):
            card.setVisible(figure is not None)
            number.setText(figure[0] if figure else "")
            noun.setText(figure[1] if figure else "")
        self.units.setHtml(_first_units(corpus, Corpus() if known is None else known) if imported else "")
        self.summary.setHtml(_summary(self._summary))
        self.save.setVisible(bool(self._summary.skipped))
        say(self.note, _note(corpus, self._summary))

    def _save_skipped(self) -> None:
        summary, kinds = self._summary, {".csv": "CSV table", ".xlsx": "Excel workbook"}
        if path := ask_where_to_save(self, "Save the list", "skipped", kinds):
            check_output(path, self._inputs)
            self._tasks.start(lambda _: write_skipped(path, summary), essential=True)


def _figures(corpus: Corpus, known: Corpus | None) -> list[tuple[str, str]]:
    """What the import brings, and nothing that it does not."""
    old = Corpus() if known is None else known
    sizes = {
        corpus.unit_name: len(corpus) - len(old),
        "document": len(corpus.units.documents) - len(old.units.documents),
        "category": len(corpus.categories) - len(old.categories),
        "coder": len(corpus.codings) - len(old.codings),
        "variable": len(corpus.variables) - len(old.variables),
    }
    figures = (counted(size, noun).split() for noun, size in sizes.items() if size > 0)
    return [("+" * (known is not None) + number, noun) for number, noun in figures]


def _sample(corpus: Corpus, known: Corpus) -> tuple[list[int], Mapping[str, Coding]]:
    """The first new units with their codes, or else the first that a new coder has coded ."""
    if new_rows := range(len(known), len(corpus)):
        return list(new_rows[:_UNITS_SHOWN]), corpus.codings
    codings = {coder: coding for coder, coding in corpus.codings.items() if coder not in known.codings}
    for coding in codings.values():
        return np.flatnonzero((coding.latest != MISSING).any(axis=1))[:_UNITS_SHOWN].tolist(), codings
    if corpus.variables != known.variables:
        return corpus.units.by_document[corpus.units.bounds[:-1][np.diff(corpus.units.bounds) > 0]][
            :_UNITS_SHOWN
        ].tolist(), {}
    return [], {}


def _first_units(corpus: Corpus, known: Corpus) -> str:
    units, font, muted = corpus.units, theme.reading_font(0.88), f"color:{theme.colours.muted}"
    families = ",".join(f'"{family}"' for family in font.families())
    reading = f"font-family:{families};font-size:{font.pointSizeF():.1f}pt"
    rows, codings = _sample(corpus, known)
    codes = [_codes(corpus.categories, codings, number) for number in rows]
    parts: list[str] = []
    last, voices = None, values_of(corpus.variables, SPEAKER) or values_of(corpus.variables, QUESTION)
    of_turns = (SPEAKER, QUESTION, "time", "turn")
    shown_variables = [entry for entry in corpus.variables.items() if entry[0].casefold() not in of_turns]
    for number, said in zip(rows, codes, strict=True):
        name, text = units.documents[units.document_of[number]].name, units.texts[number]
        if name != last and (name != units.ids[number] or corpus.variables):
            own = [f"{key} {values[number]}" for key, values in shown_variables if values[number]]
            about = " · ".join([name, *own])
            style = f"{muted};font-weight:600;margin:{12 * bool(parts)}px 0 0"
            parts.append(f"<p style='{style}'>{escape(about[:150])}</p>")
        last, shown = name, escape(text[:_LONGEST_SHOWN]) + "…" * (len(text) > _LONGEST_SHOWN)
        if voice := voices[number] if voices else "":
            lead = voice[:48] + "…" * (len(voice) > 48)
            shown = f"<span style='{muted}'>{escape(lead)}{':' * (lead[-1:] not in '?:…')}</span> {shown}"
        parts.append(f"<p style='{reading};margin:{9 * bool(parts)}px 0 2px'>{shown}</p>")
        if any(codes):
            parts.append(f"<p style='{muted};margin:0'>{said or '<i>not coded</i>'}</p>")
    if not parts:
        new = [category for category in corpus.categories if category not in known.categories]
        parts = [f"<p>{_chip(category)} {escape(category.definition)}</p>" for category in new]
    return "".join(parts) or f"<p style='{muted}'>No new texts. See the summary.</p>"


def _codes(categories: Codebook, codings: Mapping[str, Coding], number: int) -> str:
    """What each coder said of one unit."""
    said = []
    for coder, coding in codings.items():
        codes = coding.latest_of(number)
        if (codes != MISSING).any():
            chips = " ".join(_chip(categories[own]) for own in np.flatnonzero(codes == YES))
            unread = f" ({(codes == MISSING).sum()} not coded)" * bool((codes == MISSING).any())
            said.append(f"{escape(coder)}: " * (len(codings) > 1) + (chips or "none applies") + unread)
    return " &nbsp;&nbsp; ".join(said[:_CODERS_SHOWN])


def _chip(category: Category) -> str:
    fill = theme.category(category, 0.25)
    style = (
        f"background:rgba({fill.red()},{fill.green()},{fill.blue()},25%);color:{theme.ink(category).name()}"
    )
    return f"<span style='{style}'>&nbsp;{escape(category.name).replace(' ', '&nbsp;')}&nbsp;</span>"


def _summary(summary: Summary) -> str:
    sections = {
        "Read": summary.read,
        "Readings taken": summary.remarks,
        "Skipped": [*map(str, summary.skipped)] or ["Nothing."],
    }
    parts: list[str] = []
    for title, lines in sections.items():
        if lines and summary.read:
            parts.append(f"<p style='font-weight:600;margin:{14 * bool(parts)}px 0 0'>{title}</p>")
            for line in lines[:_LINES_SHOWN]:
                detail = f"color:{theme.colours.muted}" if line.startswith(" ") else ""
                parts.append(f"<p style='margin:4px 0 0;{detail}'>{escape(line)}</p>")
    return "".join(parts)


def _note(corpus: Corpus, summary: Summary) -> str:
    """What deserves a look before the user goes on."""
    notes = [*map(str, summary.skipped), *summary.remarks]
    if len(corpus.categories) > MAX_CATEGORIES:
        notes.insert(0, f"A model learns at most {MAX_CATEGORIES} categories: choose fewer before you train.")
    return "\n".join(
        [note[:220] for note in notes[:2]] + [f"See the summary for {len(notes) - 2} more."] * bool(notes[2:])
    )
