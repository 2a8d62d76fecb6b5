"""Edits of the memos."""

from lvm_core.corpus.passages import Memo
from lvm_core.study.edits.edit import edit
from lvm_core.study.project import Project


@edit("Edit memo")
def set_memo(project: Project, memo: Memo) -> Project:
    """In place of its coder's memo on the same thing. A blank text removes that."""
    memo, old = memo._replace(text=memo.text.strip()), project.corpus.memos
    memos = {own.subject: own for own in old} | {memo.subject: memo}
    new = tuple(own for own in memos.values() if own.text)
    return project if new == old else project.with_corpus(memos=new)


@edit("Edit memo")
def set_unit_memo(project: Project, row: int, text: str, coder: str = "") -> Project:
    return set_memo(project.corpus.memo_on(row, text, coder)).change(project)
