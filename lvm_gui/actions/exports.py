"""File > Export."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from lvm_core.errors import InputError
from lvm_core.progress import Progress
from lvm_core.study import exporting
from lvm_core.study.results import Results
from lvm_gui.actions.menus import Action, Menu, has_results, has_units
from lvm_gui.dialogs.files import TABLES, ask_where_to_save, write_in_background
from lvm_gui.window import Window

_STILL_READING = "The model has read only part of your documents so far. Export once it has read them all."


def project_name(window: Window) -> str:
    path = window.workspace.study.path
    return path.stem if path else "Study"


def _export(
    window: Window,
    what: str,
    kinds: Mapping[str, str],
    write: Callable[[Path, Progress], object],
    note: str = "",
) -> None:
    if path := ask_where_to_save(window, f"Export the {what}", f"{project_name(window)} {what}", kinds):
        write_in_background(window.workspace, path, partial(write, path), note)


def _whole_results(window: Window) -> Results | None:
    """None also while there is only a preview that nothing will complete, so that hand codes can go out."""
    workspace, results = window.workspace, window.workspace.results
    previews = results is not None and results.run.previewed is not None
    if (previews and window.training.is_at_work) or (workspace.run and not results):
        raise InputError(_STILL_READING)
    return None if previews else results


def _export_codes(window: Window) -> None:
    corpus, results = window.workspace.corpus, _whole_results(window)
    kinds = {**TABLES, ".qdpx": "Project for NVivo, MAXQDA or ATLAS.ti", ".jsonl": "For doccano"}
    _export(
        window, "codes", kinds, lambda path, progress: exporting.export_codes(path, corpus, results, progress)
    )


def _export_documents(window: Window) -> None:
    corpus, results = window.workspace.corpus, _whole_results(window)
    kinds = {**TABLES, ".sav": "SPSS", ".dta": "Stata"}
    _export(window, "documents", kinds, lambda path, _: exporting.export_per_document(path, corpus, results))


def _export_passages(window: Window) -> None:
    corpus = window.workspace.corpus
    _export(window, "passages", TABLES, lambda path, _: exporting.export_passages(path, corpus))


def _export_triggers(window: Window) -> None:
    if not (results := _whole_results(window)):
        raise InputError(_STILL_READING)
    _export(
        window, "triggers", TABLES, lambda path, progress: exporting.export_triggers(path, results, progress)
    )


def _export_coding_task(window: Window) -> None:
    corpus = window.workspace.corpus
    note = "Give it to a language model, and bring its answer back with Add documents or codes."
    kinds = {".md": "Instructions and texts"}
    _export(window, "coding task", kinds, lambda path, _: exporting.export_coding_task(path, corpus), note)


def _export_quotations(window: Window) -> None:
    """The list or the document in the reader, with no more than is on show there."""
    workspace, listing = window.workspace, window.workspace.listing
    corpus, results, shown = workspace.corpus, workspace.visible_results, workspace.visible_coders
    rows = workspace.listed if listing else corpus.units.rows_of(workspace.document)
    title = listing.title if listing else corpus.units.documents[workspace.document].name
    category = workspace.categories[listing.column].id if listing and listing.column is not None else None
    codings = {coder: coding for coder, coding in corpus.codings.items() if coder in shown}
    corpus = replace(corpus, codings=codings, memos=workspace.visible_memos)

    hits = workspace.hits

    def write(path: Path, progress: Progress) -> None:
        from lvm_core.analysis.quotations import export_quotations

        lit = hits.among(rows).lit.T.tolist() if hits else []
        export_quotations(path, corpus, rows, title, results, category, lit, progress)

    _export(window, "quotations", {".docx": "Word document", ".xlsx": TABLES[".xlsx"]}, write)


MENU = Menu(
    "&Export",
    [
        Action(
            "export",
            "All the &codes…",
            _export_codes,
            "Ctrl+Shift+E",
            has_units,
            short="Export",
            tip="Write the codes, or what the reader shows, for Excel, Word, SPSS, NVivo and others.",
        ),
        Action("export_documents", "One row for each &document…", _export_documents, enabled=has_units),
        Action(
            "export_passages",
            "The marked &passages, as a table…",
            _export_passages,
            enabled=lambda window: window.workspace.corpus.codings,
        ),
        Action("export_triggers", "The model’s &triggers…", _export_triggers, enabled=has_results),
        Action("export_list", "What the &reader shows, to quote…", _export_quotations, enabled=has_units),
        Action(
            "export_coding_task",
            "A sample for a &language model…",
            _export_coding_task,
            enabled=lambda window: has_units(window) and window.workspace.corpus.categories,
        ),
    ],
)
