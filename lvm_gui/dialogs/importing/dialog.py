"""The import dialog: on the left how the files are read, and on the right what that gives."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.units import Unit
from lvm_core.errors import InputError
from lvm_core.formats.doubts import Answer
from lvm_core.importing.corpus import open_inputs
from lvm_core.importing.options import ImportOptions, ProjectChoices, TableChoices
from lvm_core.importing.preview import Preview, try_import, with_answer, with_likely_texts
from lvm_core.importing.sources import Sources
from lvm_core.importing.speakers import interviewers
from lvm_core.progress import Progress
from lvm_core.text.languages import LANGUAGES
from lvm_core.wording import listed
from lvm_gui.dialogs.importing.outcome import Outcome
from lvm_gui.dialogs.importing.project_page import ProjectPage
from lvm_gui.dialogs.importing.questions import Questions
from lvm_gui.dialogs.importing.table_page import TablePage
from lvm_gui.tasks import Tasks
from lvm_gui.widgets.basics import Choice, ShortLabel, box, button, column, label, literal, row, say
from lvm_gui.widgets.progress import TaskBar

_MOST_SPEAKERS = 4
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
        add: bool,
        finish: Callable[[Corpus, bool], object],
    ) -> None:
        super().__init__(parent)
        self._tasks, self._paths, self._known, self._finish = tasks, paths, known, finish
        self._options = ImportOptions()
        self._sources: Sources | None = None
        self._preview = Preview([], None)
        self._has_shown = False
        self._unanswered: ImportOptions | None = None
        """The options before the first answer."""
        self._make_widgets()
        self._arrange()
        self.destination.choose(known is not None and add)
        self.finished.connect(self._close)
        self._open_files()

    def _make_widgets(self) -> None:
        self.source = Choice(self._show_source)
        self.table_page, self.project_page = TablePage(self._set_table), ProjectPage(self._set_project)
        self.outcome = Outcome(self._tasks, self._paths)
        self.questions = Questions(self._answer)
        self.ask_again = button("Take back my answers", self._ask_again, "link")
        self.unit = Choice(self._set_unit, [(unit.value, unit) for unit in Unit])
        self.plain_text = QCheckBox("Read as plain text, with no speakers, times or articles")
        self.plain_text.clicked.connect(self._set_reading)
        self.speakers: list[QCheckBox] = []
        self._speakers = column(spacing=4)
        self.problem = label(role="warning")
        self.encoding = Choice(self._set_reading, [("Automatic", None), *_ENCODINGS.items()])
        languages = sorted(LANGUAGES.items(), key=lambda entry: (entry[0] == "other", entry[1].name))
        self.language = Choice(self._set_language, [(language.name, code) for code, language in languages])
        self.language.choose("en")
        self.destination = Choice(self._try, [("As a new project", False), ("Add to the open project", True)])
        self.import_button = button("Import", self._import, "primary")
        self.import_button.setDefault(True)
        self._bar = TaskBar(lambda: self._tasks.find(self))
        self._bar.setFixedWidth(160)
        for choice, name, width in (
            (self.source, "Source", 20),
            (self.unit, "What gets a code", 10),
            (self.encoding, "Encoding", 18),
            (self.language, "Language", 9),
            (self.destination, "Where to import", 18),
        ):
            choice.setAccessibleName(name)
            choice.setMinimumContentsLength(width)

    def _arrange(self) -> None:
        title = ShortLabel("title")
        title.setText(f"Import {listed([path.name for path in self._paths], 2)}")
        self._left = box(column(self.source, self.table_page, self.project_page))
        self._unit_row = box(row(label("Give codes to each", wrap=False), self.unit, None))
        right = column(
            self.questions,
            self.outcome,
            self._unit_row,
            self._speakers,
            self.plain_text,
            row(self.ask_again, None),
        )
        right.setStretch(0, 1)
        right.setStretch(1, 1)
        body = row(self._left, right, spacing=20)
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
        for widget in (
            self._left,
            self.problem,
            self.questions,
            self.ask_again,
            self._unit_row,
            self.plain_text,
        ):
            widget.hide()
        self.destination.setVisible(self._known is not None)

    def _open_files(self) -> None:
        paths, options, known = self._paths, self._options, self._added_to()

        def work(progress: Progress) -> tuple[Sources, ImportOptions, list[str]]:
            sources = open_inputs(paths, options, progress)
            return sources, with_likely_texts(sources, options, known or Corpus()), interviewers(sources)

        self._start(work, lambda opened: self._opened(*opened))

    def _added_to(self) -> Corpus | None:
        return self._known if self.destination.value else None

    def _opened(self, sources: Sources, options: ImportOptions, speakers: list[str]) -> None:
        self._sources, self._options = sources, replace(options, leave_out_speaker=())
        has_structure = any(document.turns or document.variables for document in sources.documents)
        self.plain_text.setVisible(options.plain_text or has_structure)
        for tick in self.speakers:
            tick.deleteLater()
        self.speakers = [self._speaker_tick(name) for name in speakers[:_MOST_SPEAKERS]]
        found = {table.encoding.removesuffix("-sig") for table in sources.tables if table.encoding}
        if options.encoding is None and len(found) == 1:
            self.encoding.offer([(f"Automatic ({found.pop()})", None), *_ENCODINGS.items()])
        self._try()

    def _speaker_tick(self, name: str) -> QCheckBox:
        tick = QCheckBox(literal(f"Leave “{name[:30]}” out of coding and shares, but in view"))
        tick.setProperty("speaker", name)
        tick.clicked.connect(self._set_speakers)
        self._speakers.addWidget(tick)
        return tick

    def _try(self) -> None:
        sources, options, known = self._sources, self._options, self._added_to()
        if known is None:
            known = Corpus()
        elif len(known):
            options = replace(options, unit=None)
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
        self.outcome.show_import(preview.imported, self._added_to())
        self.questions.ask(preview.doubts)
        self.outcome.setVisible(not preview.doubts)
        self.ask_again.setVisible(self._unanswered is not None)
        self._unit_row.setVisible(
            bool(preview.imported and len(preview.imported.corpus) and not self._added_to())
        )
        self.import_button.setEnabled(preview.imported is not None)
        if preview.imported:
            if not self._has_shown:
                self.import_button.setFocus()
            self._has_shown = True
            corpus = preview.imported.corpus
            self.language.choose(corpus.language)
            self.unit.offer((corpus.unit_name if own == corpus.unit else own.value, own) for own in Unit)
            self.unit.choose(corpus.unit)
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

    def _set_unit(self) -> None:
        self._options = replace(self._options, unit=Unit(self.unit.value))
        self._try()

    def _set_speakers(self, *_: object) -> None:
        names = tuple(tick.property("speaker") for tick in self.speakers if tick.isChecked())
        self._options = replace(self._options, leave_out_speaker=names)
        self._try()

    def _answer(self, answer: Answer) -> None:
        self._unanswered = self._unanswered or self._options
        self._options = with_answer(self._options, answer)
        self._try()

    def _ask_again(self) -> None:
        if before := self._unanswered:
            kept = ("encoding", "plain_text", "language", "unit", "leave_out_speaker", "tables", "projects")
            self._options = replace(before, **{name: getattr(self._options, name) for name in kept})
            self._unanswered = None
            self._try()

    def _set_language(self) -> None:
        self._options = replace(self._options, language=self.language.value)
        self._try()

    def _set_reading(self, *_: object) -> None:
        self._options = replace(
            self._options, encoding=self.encoding.value, plain_text=self.plain_text.isChecked()
        )
        self._sources = None
        self._open_files()

    def _import(self) -> None:
        if self._preview.imported:
            self._finish(self._preview.imported.corpus, self.destination.value)
            self.accept()

    def _close(self) -> None:
        self._tasks.cancel(self)
        self.deleteLater()
