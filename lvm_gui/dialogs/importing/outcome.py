"""What an import would give: its size, its first sentences with their codes, and its summary."""

from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QTabWidget, QTextBrowser, QWidget

from lvm_core.arrays import MISSING, YES
from lvm_core.corpus.codebook import MAX_CATEGORIES, Category, Codebook
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus
from lvm_core.formats.files import check_output
from lvm_core.formats.summary import Summary, write_skipped
from lvm_core.importing.corpus import Imported
from lvm_core.wording import counted
from lvm_gui.dialogs.files import ask_where_to_save
from lvm_gui.tasks import Tasks
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import box, button, column, label, row, say

_SENTENCES_SHOWN, _CODERS_SHOWN, _LONGEST_SHOWN, _LINES_SHOWN = 25, 4, 600, 200
_FIGURES = ("sentence", "document", "category", "coder")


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
            (label("–", "title", wrap=False), label(noun, "muted", wrap=False)) for noun in _FIGURES
        ]
        cards = [box(column(*pair, margins=(12, 6, 12, 7), spacing=0), "card") for pair in self.figures]
        self.sentences, self.summary = page_view("First sentences"), page_view("Summary")
        self.note = label(role="muted")
        self.save = button("Save a list of all that is skipped…", self._save_skipped, "link")
        self.tabs = QTabWidget()
        self.tabs.addTab(box(column(self.sentences, margins=(0, 10, 0, 0))), "First sentences")
        self.tabs.addTab(box(column(self.summary, row(self.save, None), margins=(0, 10, 0, 0))), "Summary")
        self.setLayout(column(row(*cards), self.tabs, self.note))
        self.show_import(None, None)

    def show_import(self, imported: Imported | None, known: Corpus | None) -> None:
        corpus, self._summary = imported or (Corpus(), Summary())
        for (number, noun), name, size, before in zip(
            self.figures, _FIGURES, _sizes(corpus), _sizes(Corpus() if known is None else known), strict=True
        ):
            figure, plural = counted(size - before, name).split()
            number.setText("–" if imported is None else f"+{figure}" if known is not None else figure)
            noun.setText(plural)
        self.sentences.setHtml(
            _first_sentences(corpus, Corpus() if known is None else known) if imported else ""
        )
        self.summary.setHtml(_summary(self._summary))
        self.save.setVisible(bool(self._summary.skipped))
        say(self.note, _note(corpus, self._summary))

    def _save_skipped(self) -> None:
        summary, kinds = self._summary, {".csv": "CSV table", ".xlsx": "Excel workbook"}
        if path := ask_where_to_save(self, "Save the list", "skipped", kinds):
            check_output(path, self._inputs)
            self._tasks.start(lambda _: write_skipped(path, summary))


def _sizes(corpus: Corpus) -> tuple[int, ...]:
    return len(corpus), len(corpus.units.documents), len(corpus.categories), len(corpus.codings)


def _sample(corpus: Corpus, known: Corpus) -> tuple[list[int], Mapping[str, Coding]]:
    """The first new sentences with their codes, or else the first that a new coder has coded."""
    if new_rows := range(len(known), len(corpus)):
        return list(new_rows[:_SENTENCES_SHOWN]), corpus.codings
    codings = {coder: coding for coder, coding in corpus.codings.items() if coder not in known.codings}
    for coding in codings.values():
        return np.flatnonzero((coding.latest != MISSING).any(axis=1))[:_SENTENCES_SHOWN].tolist(), codings
    return [], {}


def _first_sentences(corpus: Corpus, known: Corpus) -> str:
    sentences, font, muted = corpus.units, theme.reading_font(0.88), f"color:{theme.colours.muted}"
    families = ",".join(f'"{family}"' for family in font.families())
    reading = f"font-family:{families};font-size:{font.pointSizeF():.1f}pt"
    rows, codings = _sample(corpus, known)
    codes = [_codes(corpus.categories, codings, number) for number in rows]
    parts: list[str] = []
    last = None
    for number, said in zip(rows, codes, strict=True):
        name, text = sentences.documents[sentences.document_of[number]].name, sentences.texts[number]
        if name not in (last, sentences.ids[number]):
            about = " · ".join(
                filter(None, [name, *(values[number] for values in corpus.variables.values())])
            )
            style = f"{muted};font-weight:600;margin:{12 * bool(parts)}px 0 0"
            parts.append(f"<p style='{style}'>{escape(about[:150])}</p>")
        last, shown = name, escape(text[:_LONGEST_SHOWN]) + "…" * (len(text) > _LONGEST_SHOWN)
        parts.append(f"<p style='{reading};margin:{9 * bool(parts)}px 0 2px'>{shown}</p>")
        if any(codes):
            parts.append(f"<p style='{muted};margin:0'>{said or '<i>not coded</i>'}</p>")
    return "".join(parts) or f"<p style='{muted}'>No new sentences.</p>"


def _codes(categories: Codebook, codings: Mapping[str, Coding], number: int) -> str:
    """What each coder said of one sentence."""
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
