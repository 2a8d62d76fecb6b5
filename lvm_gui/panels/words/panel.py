"""Each category's words and pairs, and the words that it has been told to ignore."""

from functools import partial

from PySide6.QtWidgets import QMenu

from lvm_core.analysis.words import Entries, Vocabulary, vocabulary
from lvm_core.progress import Progress
from lvm_core.study.edits import settings as edits
from lvm_core.tables.levels import READABLE, levels
from lvm_core.wording import counted
from lvm_gui.panels.words import tables
from lvm_gui.widgets.basics import Choice, ShortLabel, box, button, column, label, literal, row, search_box
from lvm_gui.widgets.links import LinkedTable, LinkedView
from lvm_gui.widgets.panel import NEEDS_DOCUMENTS, Need, Panel
from lvm_gui.workspace import Workspace

_STRENGTH = "Strength is the chance that the word carries the category."


class WordsPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._vocabulary: Vocabulary | None = None
        self._entries: Entries | None = None
        self._word = ""
        self.level, self.category = Choice(self.invalidate), Choice(self.invalidate)
        self.level.setAccessibleName("Level of the codebook")
        self.kind = Choice(self._search, [("Words", False), ("Word pairs", True)])
        self.category.setAccessibleName("Category")
        self.kind.setAccessibleName("Words or pairs")
        self.search = search_box("Find a word", self._search)
        self.table, self.previous_words = LinkedView(workspace), LinkedView(workspace)
        self._heading = ShortLabel("heading")
        self.ignore = button(
            "Ignore this word", self._ignore, "link", "For this category, from the next training on."
        )
        self.rules = button("", self._list_rules, "link")
        heading = row(self._heading, self.ignore)
        heading.setStretch(0, 1)
        self._detail = box(column(heading, self.previous_words, spacing=2))
        choices = column(row(self.level, self.category), row(self.search, self.kind))
        self.note = label(role="muted")
        body = column(choices, self.table, self._detail, self.note, row(self.rules, None))
        body.setStretch(1, 3)
        body.setStretch(2, 2)
        self.set_body(body)
        self.table.chosen.connect(lambda number, _: self._show_word(number))

    def lacks(self) -> Need | None:
        results = self.workspace.results
        if results and results.run.previewed is not None:
            return Need("The words are listed once the model has read all your documents.")
        if results and not results.known.any():
            return Need("The model knows none of these categories.", "Train", "train")
        return self.lacks_model() if len(self.workspace.corpus) else NEEDS_DOCUMENTS

    def refresh(self) -> None:
        results = self.workspace.results
        assert results
        found = {level.title: level.columns for level in levels(results.categories)}
        self.level.offer((title, title) for title, own in found.items() if results.known[list(own)].any())
        self.level.setVisible(len(found) > 1 and len(results.categories) > READABLE)
        self.category.offer(
            (results.categories[n].name, n) for n in found[self.level.value] if results.known[n]
        )
        rules = self.workspace.project.settings.ignored
        self.rules.setText(f"{counted(len(rules), 'ignored word')}…")
        self.rules.setVisible(bool(rules))
        self.ignore.setVisible(results.run.revision is not None)
        self.note.setText(f"{_STRENGTH} {results.tuning_note}")
        self._vocabulary = None
        self.workspace.tasks.cancel(self.search)
        self.workspace.tasks.start(
            partial(vocabulary, results, self.category.value),
            self._take,
            title="Listing the words",
            key=self,
            owner=self,
        )

    def _take(self, found: Vocabulary) -> None:
        self._vocabulary = found
        self._search()

    def _search(self) -> None:
        if (known := self._vocabulary) is None:
            return
        pairs, text, chosen = self.kind.value, self.search.text(), self.category.value

        def work(progress: Progress) -> tuple[Entries, LinkedTable]:
            entries = tables.found_entries(known, pairs, text)
            return entries, tables.entries_table(known, entries, chosen)

        self.workspace.tasks.start(work, lambda found: self._show(*found), key=self.search, owner=self)

    def _show(self, entries: Entries, linked: LinkedTable) -> None:
        self._entries = entries
        self.table.show_linked(linked)
        self._detail.setVisible(len(entries.word) > 0)
        if len(entries.word):
            self._show_word(0)

    def _show_word(self, number: int) -> None:
        if self._vocabulary and self._entries:
            word = int(self._entries.word[number])
            self._word = self._vocabulary.index.names[word]
            self._heading.setText(f"What changes “{self._word}”")
            self.previous_words.show_linked(
                tables.previous_words_table(self._vocabulary, word, self.category.value)
            )

    def _ignore(self) -> None:
        self.workspace.apply(edits.ignore_word(self.workspace.categories[self.category.value].id, self._word))

    def _list_rules(self) -> None:
        workspace, menu = self.workspace, QMenu(self)
        names = {category.id: category.name for category in workspace.corpus.categories}
        for rule in workspace.project.settings.ignored:
            text = literal(f"Stop ignoring “{rule.word}” for {names[rule.category]}")
            menu.addAction(text, partial(workspace.apply, edits.unignore_word(*rule)))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(self.rules.mapToGlobal(self.rules.rect().bottomLeft()))
