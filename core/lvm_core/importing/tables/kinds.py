"""What the rows of an import's tables are, and so which unit the corpus starts in."""

from collections.abc import Sequence

from lvm_core.corpus.cutting import QUESTION, SPEAKER
from lvm_core.corpus.units import Unit
from lvm_core.errors import InputError
from lvm_core.formats.tabular.columns import groups_of
from lvm_core.formats.tabular.headings import Role
from lvm_core.formats.tabular.row_kinds import kind_of_rows, share_of_several_sentences
from lvm_core.importing.tables.passages import has_spans
from lvm_core.importing.tables.plan import TablePlan
from lvm_core.importing.tables.questions import is_survey

_WORTH_SPLITTING = 0.1


def kinds_and_unit(
    plans: Sequence[TablePlan], language: str, chosen: Unit | None, given: Unit | None, has_documents: bool
) -> tuple[list[Unit], Unit | None]:
    """Each table's kind of row, and the unit. `given` is that of a project, if the tables add to one.

    Unless the user has chosen a unit, a row stays one unit wherever it can.
    """
    guesses = [_guess(plan, language, chosen) for plan in plans]
    suited = [own for _, own in guesses] + [Unit.SENTENCE] * has_documents
    unit = chosen or given or min(suited, key=lambda own: own.level, default=None)
    kinds = []
    for plan, (kind, own) in zip(plans, guesses, strict=True):
        # Rows are joined only where the table says what belongs together.
        can_join = unit == Unit.DOCUMENT or (unit == Unit.TURN and plan.variable(SPEAKER))
        is_as_it_stands = not (chosen or given) and kind == own
        kinds.append(
            unit if unit and (is_as_it_stands or (kind.level < unit.level and not can_join)) else kind
        )
    return kinds, unit


def _guess(plan: TablePlan, language: str, chosen: Unit | None) -> tuple[Unit, Unit]:
    """What its rows are, and the unit that suits them."""
    table, texts, documents = plan.table, plan.columns(Role.TEXT)[0], plan.column(Role.DOCUMENT)
    if stated := plan.column(Role.UNIT):
        if stated.values[0] not in tuple(Unit):
            raise InputError(f"{table.name}: “{stated.name}” must hold one of {', '.join(Unit)}.")
        return Unit(stated.values[0]), Unit(stated.values[0])
    speakers, several = plan.variable(SPEAKER), share_of_several_sentences(texts.values, language)
    if chosen == Unit.SENTENCE and several >= _WORTH_SPLITTING:
        several = 1
    are_documents = documents is None or len(documents.values) >= len(texts.values) > 1
    if has_spans(plan) and not (documents and plan.column(Role.ID)):
        return Unit.DOCUMENT if documents is None else Unit.PARAGRAPH, Unit.SENTENCE
    has_questions = is_survey(table, plan.roles) or plan.variable(QUESTION) is not None
    first = (
        groups_of(plan.index(Role.DOCUMENT), (plan.column(Role.ID) or texts).index)[1] if speakers else None
    )
    kind = kind_of_rows(
        several,
        are_documents,
        speakers.cells(first) if speakers and first is not None else None,
        has_questions,
    )
    return kind, kind
