"""A survey has a row for each respondent. Give it one for each answer, with the question as a variable."""

from dataclasses import replace

import numpy as np

from lvm_core.arrays import YES, Ints
from lvm_core.corpus.building.builder import Anchor, CorpusBuilder
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.cutting import QUESTION
from lvm_core.formats.tabular.columns import Column, groups_of, occurrences
from lvm_core.formats.tabular.headings import PREFIXES, Role, bare_name
from lvm_core.formats.tabular.marks import NULL
from lvm_core.importing.tables.coders import CoderCodes, Marked
from lvm_core.importing.tables.plan import TablePlan, has_text
from lvm_core.importing.tables.questions import about_question, is_survey


def by_answer(plan: TablePlan) -> TablePlan:
    table, texts = plan.table, plan.columns(Role.TEXT)
    if not is_survey(table, plan.roles):
        return plan
    questions = [column.name for column in texts]
    rows, asked = np.column_stack([has_text(column) for column in texts]).nonzero()
    question = Column(QUESTION, questions, asked)
    made = {
        Role.TEXT: _stacked(questions[0] if len(texts) == 1 else "text", dict(enumerate(texts)), rows, asked)
    }
    if len(texts) > 1:
        made |= _names(plan, rows, question)
    columns = {column.name: (column, role) for role, column in made.items()}
    own: dict[str, dict[int, Column]] = {}
    shared = []
    for column in table.columns:
        role = plan.roles[column.name]
        about, rest = about_question(column.name, questions)
        if about and role in (Role.CATEGORY, Role.CODE_LIST):
            rest = next((name for name in own if name_key(name) == name_key(rest)), rest)
            own.setdefault(rest, {})[questions.index(about)] = column
            columns[rest] = _stacked(rest, own[rest], rows, asked), role
        elif role not in made:
            name = f"{column.name} (column)" if column.name in columns else column.name
            columns[name] = Column(name, column.values, column.index[rows]), role
            shared += [name] * (role in (Role.CATEGORY, Role.CODE_LIST) and len(texts) > 1)
    if not plan.variable(QUESTION):
        name = PREFIXES[Role.VARIABLE] + QUESTION
        columns[name] = replace(question, name=name), Role.VARIABLE
    table = replace(table, columns=[column for column, _ in columns.values()], lines=table.lines[rows])
    roles = {name: role for name, (_, role) in columns.items()}
    return replace(
        plan, table=table, roles=roles, respondents=rows if shared else None, shared=frozenset(shared)
    )


def passages_over_answers(entry: CoderCodes, rows: Ints, builder: CorpusBuilder) -> CoderCodes:
    """A code on a respondent is one passage over all their answers, and says nothing of any one of them."""
    plan, names = entry.plan, entry.given.names
    if plan.respondents is None:
        return entry
    apart = {
        bare_name(c.name, Role.CATEGORY) for c in plan.columns(Role.CATEGORY) if c.name not in plan.shared
    }
    has_shared_list = any(column.name in plan.shared for column in plan.columns(Role.CODE_LIST))
    count = len(plan.columns(Role.CATEGORY))
    columns = [n for n, name in enumerate(names) if (name not in apart if n < count else has_shared_list)]
    parts, lines, passages = builder.rows(), {row: n for n, row in enumerate(entry.rows.tolist())}, []
    starts = np.flatnonzero(np.diff(plan.respondents, prepend=-1))
    for first, last in dict.fromkeys(
        zip(rows[starts].tolist(), rows[np.append(starts[1:], len(rows)) - 1].tolist(), strict=True)
    ):
        if first < last and first in lines:
            anchor = Anchor(first, 0, int(parts.ends[last] - parts.starts[first]))
            passages += [Marked(anchor, n) for n in columns if entry.given.codes[lines[first], n] == YES]
    return entry._replace(passages=[*entry.passages, *passages])


def _stacked(name: str, by_question: dict[int, Column], rows: Ints, asked: Ints) -> Column:
    """A question without such a column was not coded."""
    cells = np.full(len(rows), NULL, object)
    for number, column in by_question.items():
        cells[asked == number] = column.cells(rows[asked == number])
    return Column.of(name, cells.tolist())


def _names(plan: TablePlan, rows: Ints, question: Column) -> dict[Role, Column]:
    """A respondent is a document, and an answer's id names both."""
    given = plan.column(Role.ID) or plan.column(Role.DOCUMENT)
    same = [column.index for column in ([given] if given else plan.columns(Role.TEXT))]
    turn = occurrences(groups_of(*same, plan.index(Role.CODER))[0])
    numbers = groups_of(*same, turn)[0].tolist()
    names = given.with_whole_numbers().cells() if given else [""] * len(numbers)
    people = [name or f"{plan.table.label}:{number + 1}" for name, number in zip(names, numbers, strict=True)]
    # Somebody who answered twice has two rows.
    again = [f"/{n + 1}" if n and given and not plan.column(Role.ID) else "" for n in turn.tolist()]
    ids = [
        f"{people[row]}{again[row]}:{own}" for row, own in zip(rows.tolist(), question.cells(), strict=True)
    ]
    documents = plan.column(Role.DOCUMENT) or Column.of("", people)
    return {Role.ID: Column.of("id", ids), Role.DOCUMENT: Column.of("document", documents.cells(rows))}
