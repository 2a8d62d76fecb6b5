"""The import dialog: on the left how the files are read, and on the right what that gives."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QDialog, QWidget

from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.importing.corpus import open_inputs
from lvm_core.importing.options import ImportOptions, ProjectChoices, TableChoices
from lvm_core.importing.preview import Preview, stands_alone, try_import, with_likely_texts
from lvm_core.importing.sources import Sources
from lvm_core.progress import Progress
from lvm_core.text.languages import LANGUAGES
from lvm_core.wording import listed
from lvm_gui.dialogs.importing.outcome import Outcome
from lvm_gui.dialogs.importing.project_page import ProjectPage
from lvm_gui.dialogs.importing.table_page import TablePage
from lvm_gui.tasks import Tasks
from lvm_gui.widgets.basics import Choice, ShortLabel, box, button, column, label, row, say
from lvm_gui.widgets.progress import TaskBar

_ENCODINGS = {
    "Unicode (UTF-8)": "utf-8",
    "Unicode (UTF-16)": "utf-16",
    "Western (Windows)": "cp1252",
    "Western (Mac)": "mac-roman",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Baltic": "cp1257",
    "Chinese, simplified": "gb18030",
    "Chinese, traditional": "big5",
    "Japanese": "cp932",
    "Korean": "cp949",
}


class ImportDialog(QDialog):
    """`known` is the open project's corpus, if any. `finish` gets the result, and whether it adds."""

    def __init__(
        self,
        parent: QWidget,
        tasks: Tasks,
        paths: Sequence[Path],
        known: Corpus | None,
        add: bool | None,
        finish: Callable[[Corpus, bool], object],
    ) -> None:
        super().__init__(parent)
        self._tasks, self._paths, self._known, self._add, self._finish = tasks, paths, known, add, finish
        self._options = ImportOptions()
        self._sources: Sources | None = None
        self._preview = Preview([], None, "")
        self._has_shown = False
        self._make_widgets()
        self._arrange()
        self.finished.connect(self._close)
        self._open_files()

    def _make_widgets(self) -> None:
        self.source = Choice(self._show_source)
        self.table_page, self.project_page = TablePage(self._set_table), ProjectPage(self._set_project)
        self.outcome = Outcome(self._tasks, self._paths)
        self.problem = label(role="warning")
        self.encoding = Choice(self._set_encoding, [("Automatic", None), *_ENCODINGS.items()])
        languages = sorted(LANGUAGES.items(), key=lambda entry: (entry[0] == "other", entry[1].name))
        self.language = Choice(self._set_language, [(language.name, code) for code, language in languages])
        self.language.choose("en")
        self.destination = Choice(
            self._set_destination, [("As a new project", False), ("Add to the open project", True)]
        )
        self.import_button = button("Import", self._import, "primary")
        self.import_button.setDefault(True)
        self._bar = TaskBar(lambda: self._tasks.find(self))
        self._bar.setFixedWidth(160)
        for choice, name, width in (
            (self.source, "Source", 20),
            (self.encoding, "Encoding", 22),
            (self.language, "Language", 9),
            (self.destination, "Where to import", 18),
        ):
            choice.setAccessibleName(name)
            choice.setMinimumContentsLength(width)

    def _arrange(self) -> None:
        title = ShortLabel("title")
        title.setText(f"Import {listed([path.name for path in self._paths], 2)}")
        self._left = box(column(self.source, self.table_page, self.project_page))
        body = row(self._left, self.outcome, spacing=20)
        body.setStretch(0, 9)
        body.setStretch(1, 11)
        page = column(row(title, self._bar), self.problem, body, margins=(20, 16, 20, 16), spacing=12)
        page.setStretch(2, 1)
        reading = label("Encoding", wrap=False), self.encoding, label("  Language", wrap=False), self.language
        buttons = self.destination, button("Cancel", self.reject), self.import_button
        footer = box(row(*reading, None, *buttons, margins=(20, 10, 20, 10)), "footer")
        self.setLayout(column(page, footer, spacing=0))
        self.setWindowTitle("Import")
        self.resize(1080, 660)
        for widget in self._left, self.problem:
            widget.hide()
        self.destination.setVisible(self._known is not None)

    def _open_files(self) -> None:
        paths, options = self._paths, self._options

        def work(progress: Progress) -> tuple[Sources, ImportOptions, bool]:
            sources = open_inputs(paths, options, progress)
            guessed = with_likely_texts(sources, options)
            return sources, guessed, stands_alone(sources, guessed)

        self._start(work, lambda opened: self._opened(*opened))

    def _opened(self, sources: Sources, options: ImportOptions, alone: bool) -> None:
        self._add = not alone if self._add is None else self._add
        self.destination.choose(self._known is not None and self._add)
        self._sources, self._options = sources, options
        found = {table.encoding.removesuffix("-sig") for table in sources.tables if table.encoding}
        if options.encoding is None and len(found) == 1:
            self.encoding.offer([(f"Automatic ({found.pop()})", None), *_ENCODINGS.items()])
        self._try()

    def _try(self) -> None:
        sources, options = self._sources, self._options
        known = self._known if self._known is not None and self.destination.value else Corpus()
        if sources:
            self._start(lambda progress: try_import(sources, options, known, progress), self._show)

    def _start(self, work: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        self.import_button.setEnabled(False)
        self._tasks.start(work, done, key=self, owner=self, failed=self._fail)
        self._bar.watch()

    def _fail(self, error: Exception) -> None:
        self._sources = None
        self._show(Preview([], None, str(error)))
        if not isinstance(error, InputError | OSError):
            self._tasks.failed.emit(error)

    def _show(self, preview: Preview) -> None:
        self._preview = preview
        say(self.problem, preview.problem)
        self.outcome.show_import(preview.imported, self._known if self.destination.value else None)
        self.import_button.setEnabled(preview.imported is not None)
        if preview.imported:
            if not self._has_shown:
                self.import_button.setFocus()
            self._has_shown = True
            self.language.choose(preview.imported.corpus.language)
        names = [plan.table.name for plan in preview.plans]
        names += [project.name for project in self._sources.projects] if self._sources else []
        self.source.offer((f"{n + 1} of {len(names)}: {name}", n) for n, name in enumerate(names))
        self.source.setVisible(len(names) > 1)
        self._left.setVisible(bool(names))
        if names:
            self._show_source()

    def _show_source(self) -> None:
        plans, number = self._preview.plans, self.source.value
        self.table_page.setVisible(number < len(plans))
        self.project_page.setVisible(number >= len(plans))
        if number < len(plans):
            self.table_page.show_plan(plans[number], self.source.count() > 1)
        elif self._sources:
            project = self._sources.projects[number - len(plans)]
            self.project_page.show_project(
                project, self._options.projects.get(project.name, ProjectChoices())
            )

    def _set_table(self, name: str, choices: TableChoices) -> None:
        self._options = replace(self._options, tables={**self._options.tables, name: choices})
        self._try()

    def _set_project(self, name: str, choices: ProjectChoices) -> None:
        self._options = replace(self._options, projects={**self._options.projects, name: choices})
        self._try()

    def _set_destination(self) -> None:
        self._add = self.destination.value
        self._try()

    def _set_language(self) -> None:
        self._options = replace(self._options, language=self.language.value)
        self._try()

    def _set_encoding(self) -> None:
        self._options = replace(self._options, encoding=self.encoding.value)
        self._sources = None
        self._open_files()

    def _import(self) -> None:
        if self._preview.imported:
            self._finish(self._preview.imported.corpus, self.destination.value)
            self.accept()

    def _close(self) -> None:
        self._tasks.cancel(self)
        self.deleteLater()
