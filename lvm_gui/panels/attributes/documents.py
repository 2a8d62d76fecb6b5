"""Which attributes the documents ascribe to which nouns, and in sentences of which category."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QWidget

from lvm_core.analysis.search.narrowing import final_codes
from lvm_core.arrays import YES, Ints, Mask
from lvm_core.attributes.labelling import (
    LabelledPhrase,
    ascriptions,
    check_language,
    label_phrases,
    rows_by_attribute,
)
from lvm_core.attributes.selector import Selector
from lvm_core.corpus.corpus import Units
from lvm_core.errors import InputError
from lvm_core.formats.tabular.phrases import write_found
from lvm_core.progress import Progress
from lvm_core.tables import attributes as report
from lvm_core.wording import counted
from lvm_gui.dialogs.files import ask_where_to_save
from lvm_gui.panels.attributes.labels import FILLS, TABLE_KINDS
from lvm_gui.panels.attributes.method import MethodForm, choice_row, save_in_background
from lvm_gui.widgets.basics import Choice, box, button, column, label, row, say, search_box
from lvm_gui.widgets.links import Link, LinkedTable, LinkedView
from lvm_gui.workspace import Workspace

_MOST_ROWS = 200


class _Found(NamedTuple):
    sentences: Units
    selector: Selector
    phrases: list[LabelledPhrase]


class DocumentsPage(QWidget):
    def __init__(self, workspace: Workspace, form: MethodForm) -> None:
        super().__init__()
        self._workspace, self._form = workspace, form
        self._found: _Found | None = None
        self._sought: tuple[Units, Selector] | None = None
        self.view, self.category = Choice(self.refresh), Choice(self.refresh)
        self.view.setAccessibleName("View")
        self.category.setAccessibleName("Category")
        self.search = search_box("Find an attribute or a word", self.refresh)
        self.table, self.note, self.hint = LinkedView(workspace), label(role="muted"), label(role="muted")
        self.start = button("Find the phrases", self._find, "primary")
        self.export = button("Export…", self._export, tip="Every phrase, with its attribute and its text.")
        self._findings = box(
            column(choice_row(self.view, self.category, self.export), self.search, self.note, self.table)
        )
        self.setLayout(layout := column(self.hint, row(self.start, None), self._findings, None))
        layout.setStretchFactor(self._findings, FILLS)
        workspace.tasks.changed.connect(self._offer_to_find)

    def refresh(self) -> None:
        corpus, built = self._workspace.corpus, self._form.current
        source = built and (corpus.units, built.selector)
        if self._found and self._found[:2] != source:
            self._found = None
        self._findings.setVisible(self._found is not None)
        say(self.hint, self._lack())
        if self._found:
            self._tabulate(self._found.phrases)
        elif source != self._sought:
            self._find()
        self._offer_to_find()

    def _lack(self) -> str:
        try:
            check_language(self._workspace.corpus.language)
        except InputError as error:
            return str(error)
        return (
            "" if len(self._workspace.corpus) else "Open some documents to see what they say of which nouns."
        )

    def _offer_to_find(self) -> None:
        """After a cancelled search, which must not start again by itself."""
        waiting = (
            self._found or self._lack() or not self._sought or self._workspace.tasks.is_running("phrases")
        )
        self.start.setVisible(not waiting)

    def _find(self) -> None:
        if self._lack() or not self._form.current:
            return
        sentences, selector = self._sought = self._workspace.corpus.units, self._form.current.selector
        self._workspace.tasks.start(
            lambda progress: _Found(sentences, selector, label_phrases(sentences.texts, selector, progress)),
            self._keep,
            title="Finding the phrases",
            key="phrases",
            owner=self,
        )

    def _keep(self, found: _Found) -> None:
        self._found = found
        self.refresh()

    def _tabulate(self, phrases: list[LabelledPhrase]) -> None:
        workspace = self._workspace
        project, results = workspace.project, workspace.visible_results
        unit = workspace.corpus.unit_name
        names = [] if workspace.blind else [category.name for category in workspace.categories]
        self.view.offer([("By noun", False), ("By category", True)][: 1 + bool(names)])
        self.category.offer([(f"All {unit}s", None), *((name, at) for at, name in enumerate(names))])
        by_category, chosen, sought = (
            self.view.value,
            self.category.value,
            self.search.text().casefold().split(),
        )
        self.category.setVisible(bool(names) and not by_category)

        def work(progress: Progress) -> tuple[LinkedTable, str]:
            kept = [found for found in phrases if found.attributes]
            notes = [f"{len(kept):,} of {counted(len(phrases), 'phrase')} have an attribute."]
            kept = [found for found in kept if _mentions(found, sought)] if sought else kept
            progress(0.5)
            if by_category or chosen is not None:
                given = final_codes(project, results) == YES
                notes.append(
                    "The coders’ codes count, and the model’s where there are none."
                    if results
                    else "By the coders’ codes."
                )
                if by_category:
                    return _by_category(kept, names, given, unit), " ".join(notes)
                kept = [found for found in kept if given[found.sentence, chosen]]
            return _by_noun(kept, chosen, unit), " ".join(notes)

        workspace.tasks.start(work, lambda made: self._show(*made), key=self, owner=self)

    def _show(self, linked: LinkedTable, note: str) -> None:
        self.table.show_linked(linked)
        cut = f" These are the {_MOST_ROWS} commonest." if len(linked.table.rows) == _MOST_ROWS else ""
        self.note.setText(f"{note}{cut} Click a count to read its {self._workspace.corpus.unit_name}s.")

    def _export(self) -> None:
        found = self._found
        if found and (path := ask_where_to_save(self, "Export the phrases", "Phrases", TABLE_KINDS)):
            save_in_background(
                self._workspace, path, lambda: write_found(path, found.sentences, found.phrases)
            )


def _mentions(found: LabelledPhrase, sought: Sequence[str]) -> bool:
    text = " ".join([*found.attributes, *found.phrase, found.phrase.lemmas().noun]).casefold()
    return all(word in text for word in sought)


def _by_noun(phrases: list[LabelledPhrase], category: int | None, unit: str) -> LinkedTable:
    groups = dict(islice(ascriptions(phrases).items(), _MOST_ROWS))
    links = {
        (line, 2): Link(f"The {attribute} of “{noun}”", partial(_sentences_of, own), category)
        for line, ((attribute, noun), own) in enumerate(groups.items())
    }
    return LinkedTable(report.ascription_table(groups, unit), links)


def _sentences_of(phrases: list[LabelledPhrase]) -> Ints:
    return np.unique([found.sentence for found in phrases])


def _by_category(phrases: list[LabelledPhrase], names: Sequence[str], given: Mask, unit: str) -> LinkedTable:
    groups = dict(islice(rows_by_attribute(phrases).items(), _MOST_ROWS))
    links = {}
    for line, (attribute, own) in enumerate(groups.items()):
        rows = np.array(own)
        links[line, 1] = Link(f"Phrases about {attribute}", rows.copy)
        for at, name in enumerate(names):
            title = f"Phrases about {attribute}, in {unit}s of {name}"
            links[line, 2 + at] = Link(title, partial(np.compress, given[rows, at], rows), at)
    return LinkedTable(report.category_table(groups, names, given, unit), links)
