"""The Code menu, and the menu of a sentence."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from lvm_core.arrays import Ints
from lvm_core.corpus.coding import check_human
from lvm_core.study.edits import codebook as edits_codebook
from lvm_core.study.edits import settings as edits
from lvm_core.study.edits.memos import set_unit_memo
from lvm_core.study.results import Results
from lvm_gui.actions.menus import (
    Action,
    Menu,
    has_results,
    has_selection,
    has_sentences,
)
from lvm_gui.dialogs.messages import ask_for_text
from lvm_gui.preferences import preferences
from lvm_gui.reader.coding import codes_menu, finish_document, offer_settlements
from lvm_gui.window import Window
from lvm_gui.workspace import Purpose

_SUGGESTIONS = 50


def sentence_menu(window: Window) -> QMenu:
    menu, actions = QMenu(window), window.commands
    if window.workspace.coder:
        menu.addMenu(codes_menu(window.workspace, menu))
    else:
        menu.addAction(actions["coding"])
    offer_settlements(window.workspace, menu.addMenu("Settle the dispute"))
    menu.addActions([actions["memo"], actions["quote"]])
    menu.addSeparator()
    menu.addActions([actions["copy"], actions["picture"], actions["page_picture"]])
    return menu


def start_coding(window: Window) -> None:
    """Ask who is coding, unless that is known."""
    if window.workspace.coder is None:
        _change_coder(window)


def _change_coder(window: Window) -> None:
    workspace = window.workspace
    question = "Type your name. Your codes are kept under it."
    if humans := workspace.corpus.humans:
        question += f" Coders so far: {', '.join(humans[:12])}."
    if name := ask_for_text(
        window, "Who is coding?", question, workspace.coder or str(preferences().value("coder", ""))
    ):
        check_human(name)
        preferences().setValue("coder", name)
        workspace.set_coding(name, workspace.blind_mode)
        window.reader.view.setFocus()
        if workspace.results and not workspace.corpus.categories:
            workspace.apply(edits_codebook.adopt_codebook(workspace.results.categories))
        if not workspace.corpus.categories:
            workspace.requested.emit("codebook")


def _switch_coding(window: Window) -> None:
    if window.workspace.coder:
        window.workspace.set_coding(None, blind=False)
    else:
        start_coding(window)


def _switch_blind(window: Window) -> None:
    start_coding(window)
    window.workspace.set_coding(window.workspace.coder, not window.workspace.blind_mode)


def _edit_memo(window: Window) -> None:
    workspace, row = window.workspace, window.workspace.row
    if row is not None:
        hidden, shown = "", workspace.corpus.unit_memos.get(row, "")
        if (memo := ask_for_text(window, "Memo", "A note on this sentence:", shown)) is not None:
            workspace.apply(set_unit_memo(row, f"{hidden} {memo}".strip()))


def _is_quoted(window: Window) -> bool:
    return window.workspace.row in window.workspace.project.quoted


def _switch_quote(window: Window) -> None:
    if (row := window.workspace.row) is not None:
        window.workspace.apply(edits.set_quoted(row, not _is_quoted(window)))


def _suggest(window: Window, find: Callable[[Results, int], Ints], show: Callable[[Ints], object]) -> None:
    workspace, blind = window.workspace, window.workspace.blind

    def land(rows: Ints) -> None:
        if results and results.corpus.units is workspace.corpus.units and blind == workspace.blind:
            show(rows)

    if results := workspace.results:
        workspace.tasks.start(lambda _: find(results, _SUGGESTIONS), land, key="suggest")


def _suggest_unsure(window: Window) -> None:
    workspace = window.workspace

    def show(rows: Ints) -> None:
        if not len(rows):
            workspace.noticed.emit("Every sentence is coded already. Add documents to code more.")
            return
        workspace.show_units("Uncoded sentences that the model is least sure of", rows, purpose=Purpose.PICKS)
        workspace.noticed.emit("Codes on these sentences train the model, but stay out of scores and shares.")

    _suggest(window, Results.least_sure_rows, show)


def _suggest_doubted(window: Window) -> None:
    show = partial(window.workspace.show_sentences, "Hand codes that the model most doubts")
    _suggest(window, Results.most_doubted_rows, show)


MENU = Menu(
    "&Code",
    [
        Action(
            "coding",
            "&Code by hand",
            _switch_coding,
            "Ctrl+E",
            has_sentences,
            checked=lambda window: window.workspace.coder,
            short="Code by hand",
            tip="Give and take back codes with the number keys.",
        ),
        Action("start_coder", "", start_coding),
        Action(
            "blind", "Code &blind", _switch_blind, "Ctrl+Shift+B", has_sentences, lambda w: w.workspace.blind
        ),
        Action("change_coder", "Change the code&r…", _change_coder, enabled=has_sentences),
        Action(
            "finish",
            "&Finish the document",
            lambda window: finish_document(window.workspace),
            "Ctrl+Return",
            lambda window: window.workspace.coder and not window.workspace.listing and has_sentences(window),
        ),
        None,
        Menu("&Settle the dispute", lambda window, menu: offer_settlements(window.workspace, menu)),
        Action("memo", "&Memo…", _edit_memo, "Ctrl+Shift+M", has_selection),
        Action("quote", "&Quote in the report", _switch_quote, "", has_selection, _is_quoted),
        None,
        Menu(
            "What should I code &next?",
            [
                Action(
                    "unsure",
                    "&Sentences that the model is least sure of",
                    _suggest_unsure,
                    "",
                    lambda w: w.workspace.results,
                ),
                Action("doubted", "&Hand codes that it most doubts", _suggest_doubted, enabled=has_results),
            ],
        ),
    ],
)
