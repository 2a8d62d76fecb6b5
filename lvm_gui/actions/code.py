"""The Code menu, and the menu of a unit."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from lvm_core.analysis.disputes import disputes_on
from lvm_core.arrays import Ints
from lvm_core.corpus.codebook import outline
from lvm_core.corpus.coding import check_human
from lvm_core.corpus.corpus import Unit
from lvm_core.study.edits import codebook as edits_codebook
from lvm_core.study.edits import settings as edits
from lvm_core.study.edits.documents import rename_document
from lvm_core.study.results import Results
from lvm_gui.actions.menus import Action, Menu, has_results, has_selection, has_units
from lvm_gui.dialogs.messages import ask_for_text
from lvm_gui.preferences import preferences
from lvm_gui.reader import coding, cutting
from lvm_gui.reader.deleting import ask_and_delete
from lvm_gui.reader.examples import add_example, selected_example
from lvm_gui.reader.memos import edit_memo, memo_on_document, memo_on_selection
from lvm_gui.reader.notes import shortened
from lvm_gui.widgets.basics import literal
from lvm_gui.window import Window
from lvm_gui.workspace import Purpose, Workspace

_PROPOSALS = 50


def sentence_menu(window: Window) -> QMenu:
    """Only what applies to the selection."""
    workspace, menu = window.workspace, QMenu(window)

    def add(*names: str) -> None:
        menu.addActions([window.commands[name] for name in names if window.commands[name].isEnabled()])
        menu.addSeparator()

    if workspace.coder and workspace.row is not None:
        _offer_codes(workspace, menu)
    if not workspace.blind and workspace.row is not None and disputes_on(workspace.corpus, workspace.row):
        coding.offer_settlements(workspace, menu.addMenu("Settle the dispute"))
    add("code_by_name" if workspace.coder else "coding")
    add("memo", "add_example", "quote", "more_like_this")
    add("split", "join", "leave_out", "bring_back")
    add("copy", "picture", "page_picture")
    return menu


def _offer_codes(workspace: Workspace, menu: QMenu) -> None:
    categories, units = workspace.corpus.categories, workspace.corpus.units
    if coding.keys_of(categories):
        codes = menu.addMenu(literal(f"Code as {workspace.coder}"))
        for column, depth in outline(categories):
            name = "    " * depth + literal(categories[column].name)
            action = codes.addAction(name, partial(coding.toggle_code, workspace, column))
            action.setCheckable(True)
            action.setChecked(coding.has_code(workspace, column))
        codes.addSeparator()
        codes.addAction("No code", partial(coding.give_no_code, workspace))
    if passages := coding.own_passages(workspace):
        removals, names = menu.addMenu("Take back"), {category.id: category.name for category in categories}
        for passage in passages:
            words = shortened(units.documents[passage.document].text[passage.start : passage.end], 30)
            text = literal(f"{names[passage.category]}: “{words}”")
            removals.addAction(text, partial(coding.remove_passage, workspace, passage))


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


def _code_by_name(window: Window) -> None:
    start_coding(window)
    window.reader.code_by_name()


def _review(window: Window) -> None:
    window.reader.finder.ask("Review", window.workspace.review)


def _add_example(window: Window) -> None:
    if example := selected_example(window.workspace):
        prompt = f"“{shortened(example, 24)}” is an example of"
        window.reader.finder.ask(prompt, partial(add_example, window.workspace, example))


def _rename_document(window: Window) -> None:
    workspace, document, units = window.workspace, window.workspace.document, window.workspace.corpus.units
    name = ask_for_text(window, "Rename the document", "Its new name:", units.documents[document].name)
    if name and workspace.corpus.units is units and not workspace.rewriting:
        workspace.apply_large(rename_document(document, name))


def _has_documents(window: Window) -> bool:
    return bool(window.workspace.corpus.units.documents)


def _can_mend(window: Window) -> bool:
    return has_selection(window) and window.workspace.corpus.unit == Unit.SENTENCE


def _is_quoted(window: Window) -> bool:
    return window.workspace.row in window.workspace.project.quoted


def _switch_quote(window: Window) -> None:
    if (row := window.workspace.row) is not None:
        window.workspace.apply(edits.set_quoted(row, not _is_quoted(window)))


def _propose(window: Window, find: Callable[[Results, int], Ints], show: Callable[[Ints], object]) -> None:
    workspace, blind = window.workspace, window.workspace.blind

    def land(rows: Ints) -> None:
        if results and results.corpus.units is workspace.corpus.units and blind == workspace.blind:
            show(rows)

    if results := workspace.results:
        workspace.tasks.start(lambda _: find(results, _PROPOSALS), land, key="propose")


def _propose_unsure(window: Window) -> None:
    workspace = window.workspace

    def show(rows: Ints) -> None:
        unit = workspace.corpus.unit_name
        if not len(rows):
            workspace.noticed.emit(f"Every {unit} is coded already. Add documents to code more.")
            return
        workspace.show_units(f"Uncoded {unit}s that the model is least sure of", rows, purpose=Purpose.PICKS)
        workspace.noticed.emit(f"Codes on these {unit}s train the model, but stay out of scores and shares.")

    _propose(window, Results.least_sure_rows, show)


def _propose_doubted(window: Window) -> None:
    show = partial(window.workspace.show_units, "Hand codes that the model most doubts")
    _propose(window, Results.most_doubted_rows, show)


MENU = Menu(
    "&Code",
    [
        Action(
            "coding",
            "&Code by hand",
            _switch_coding,
            "Ctrl+E",
            has_units,
            checked=lambda window: window.workspace.coder,
            short="Code by hand",
            tip="Select some text, and press a category’s key.",
        ),
        Action("start_coder", "", start_coding),
        Action("blind", "Code &blind", _switch_blind, "Ctrl+Shift+B", has_units, lambda w: w.workspace.blind),
        Action("code_by_name", "Code with a category by &name…", _code_by_name, "Ctrl+J", has_selection),
        Action("change_coder", "Change the code&r…", _change_coder, enabled=has_units),
        Action(
            "finish",
            "&Finish the document",
            lambda window: coding.finish_document(window.workspace),
            "Ctrl+Return",
            lambda window: window.workspace.coder and not window.workspace.listing and has_units(window),
        ),
        None,
        Action(
            "review",
            "Re&view a category…",
            _review,
            "Ctrl+Shift+R",
            lambda window: window.workspace.results and window.workspace.corpus.categories,
            tip="Answer yes or no to its likeliest uncoded text: the fast way to find examples.",
        ),
        Menu(
            "What should I code ne&xt?",
            [
                Action(
                    "unsure",
                    "&What the model is least sure of",
                    _propose_unsure,
                    "",
                    lambda w: w.workspace.results,
                ),
                Action("doubted", "&Hand codes that it most doubts", _propose_doubted, enabled=has_results),
            ],
        ),
        Menu("&Settle the dispute", lambda window, menu: coding.offer_settlements(window.workspace, menu)),
        None,
        Action(
            "memo",
            "&Memo…",
            lambda window: edit_memo(window, window.workspace, memo_on_selection(window.workspace)),
            "Ctrl+Shift+M",
            has_selection,
        ),
        Action(
            "add_example",
            "Add the words as an &example…",
            _add_example,
            "Ctrl+Shift+X",
            lambda window: selected_example(window.workspace) and window.workspace.corpus.categories,
        ),
        Action("quote", "&Quote in the report", _switch_quote, "", has_selection, _is_quoted),
        None,
        Menu("&Unit of analysis", lambda window, menu: cutting.offer_units(window.workspace, menu)),
        Menu(
            "S&peakers in the analysis", lambda window, menu: cutting.offer_speakers(window.workspace, menu)
        ),
        Menu(
            "Selected &text",
            [
                Action(
                    "split",
                    "&Begin a new sentence here",
                    lambda w: cutting.split_sentence(w.workspace),
                    "",
                    _can_mend,
                ),
                Action(
                    "join",
                    "&Join with the next sentence",
                    lambda w: cutting.join_sentences(w.workspace),
                    "",
                    _can_mend,
                ),
                Action(
                    "leave_out",
                    "&Leave out of the analysis",
                    lambda w: cutting.leave_out(w.workspace),
                    "",
                    has_selection,
                ),
                Action(
                    "bring_back",
                    "B&ring back into the analysis",
                    lambda window: cutting.bring_back(window.workspace),
                    enabled=lambda window: cutting.has_left_out_text(window.workspace),
                ),
            ],
        ),
        Menu(
            "&Document",
            [
                Action(
                    "document_memo",
                    "&Memo…",
                    lambda window: edit_memo(window, window.workspace, memo_on_document(window.workspace)),
                    enabled=_has_documents,
                ),
                Action("rename_document", "&Rename…", _rename_document, "F2", _has_documents),
                Action(
                    "delete_documents",
                    "&Delete…",
                    lambda window: ask_and_delete(window, window.workspace, window.documents.chosen),
                    enabled=_has_documents,
                ),
            ],
        ),
    ],
)
