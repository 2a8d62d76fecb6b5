"""From a REFI-QDA project to a corpus."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from lvm_core.arrays import Mask
from lvm_core.corpus.building.rows import text_key
from lvm_core.corpus.codebook import Codebook
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.colours import colour_of
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.log import (
    MARK,
    NO_ACTS,
    READ,
    WITHDRAW,
    Acts,
    Log,
    acts_of,
    as_kind,
    joined,
    standing,
    without,
)
from lvm_core.corpus.passages import Memo, gathered
from lvm_core.formats.documents.xml_text import fit_for_xml
from lvm_core.formats.layers import INFORMED, PLAIN_CODER
from lvm_core.formats.limits import check_code_cells
from lvm_core.formats.refi.offsets import STANDARD, check_overlap
from lvm_core.formats.refi.project import QdaPassage, QdaProject
from lvm_core.formats.refi.writing import shown_passages
from lvm_core.formats.summary import Summary
from lvm_core.importing.codebook_entries import refi_categories, split_examples
from lvm_core.importing.options import Blanks, ImportOptions, ProjectChoices
from lvm_core.importing.refi_choices import (
    choices_for,
    signed_passages,
    targets_of,
    usual_codes,
    usual_finished,
)
from lvm_core.importing.refi_sources import places_of, uncoded_corpus
from lvm_core.importing.unread import unread_stretches
from lvm_core.progress import Progress
from lvm_core.wording import counted


def project_corpus(
    project: QdaProject,
    options: ImportOptions,
    language: str,
    summary: Summary,
    progress: Progress,
) -> Corpus:
    choices = choices_for(project, options)
    choices = replace(choices, blanks=choices.blanks or options.blanks)
    base = (
        project.record.corpus
        if project.record
        else uncoded_corpus(project, language, progress.between(0, 0.6))
    )
    for stretches in project.passages, [memo for memo in project.memos if memo.end]:
        check_overlap(base.units.parts, *places_of(stretches), project.name)
    return _Import(project, choices, base, summary).corpus(progress.between(0.6, 1))


class _Import:
    """The project's own codebook, passages and memos are the truth. A record adds what they cannot say."""

    def __init__(self, project: QdaProject, choices: ProjectChoices, base: Corpus, summary: Summary) -> None:
        self.project, self.choices, self.summary = project, choices, summary
        self.skipped = defaultdict(list, {key: list(places) for key, places in project.skipped.items()})
        chosen = usual_codes(project, choices.merge_children) if choices.codes is None else choices.codes
        guids = [guid for guid in project.codes if guid in chosen]
        categories, recorded = refi_categories(project.codes, chosen), {}
        if record := project.record:
            recorded = {record.ids[guid]: number for number, guid in enumerate(guids) if guid in record.ids}
            categories = _as_recorded(categories, base.categories, recorded)
        positions = np.arange(len(base.units.documents))
        self.base = base.carried_to(replace(base, categories=categories, codings={}), positions, recorded)
        ids = {guid: number for number, guid in enumerate(guids)}
        self.ids = {guid: ids[to] for guid, to in targets_of(project, chosen, choices.merge_children).items()}
        """Of the category that each code counts for."""
        self.skipped["code", "not chosen"] = [
            c.name for c in project.codes.values() if c.guid not in self.ids
        ]
        self.finished = usual_finished(project) if choices.finished is None else choices.finished

    def corpus(self, progress: Progress) -> Corpus:
        base, by_user = self.base, self._passages_by_user()
        coders = list(dict.fromkeys([*base.codings, *(user.removesuffix(INFORMED) for user in by_user)]))
        check_code_cells(self.project.name, len(base) * len(base.categories) * len(coders))
        codings = {}
        for coder in progress.over(coders, "Placing the codes"):
            blind, informed = by_user.get(coder, []), by_user.get(coder + INFORMED, [])
            log = (
                base.codings[coder].log
                if coder in base.codings
                else Log().extended(self._readings(coder, blind))
            )
            for is_informed, passages in enumerate((blind, informed)):
                log = _with_passages(log, self._marks(passages, bool(is_informed)), bool(is_informed))
            codings[coder] = Coding.from_log(log, base.units, base.categories)
        memos = gathered([*base.memos, *self._new_memos()])
        self._account()
        return replace(base, codings=codings, memos=memos)

    def _skip(self, passage: QdaPassage, reason: str) -> None:
        name = self.project.documents[passage.document].name
        self.skipped["coding", reason].append(f"in {name} at {passage.start}")

    def _passages_by_user(self) -> dict[str, list[QdaPassage]]:
        signed, by_user = signed_passages(self.project), defaultdict(list)
        for passage in self.project.passages if len(signed) < len(self.project.passages) else ():
            if not passage.coder:
                self._skip(passage, "by a program, or by nobody")
        for passage in signed:
            by_user[passage.coder].append(passage)
        return by_user

    def _marks(self, passages: list[QdaPassage], informed: bool) -> Acts:
        for passage in passages:
            if passage.code not in self.ids:
                is_known = passage.code in self.project.codes
                self._skip(passage, "of a code not chosen" if is_known else "of an unknown code")
        passages = [passage for passage in passages if passage.code in self.ids]
        marks = acts_of(
            MARK, *places_of(passages), [self.ids[passage.code] for passage in passages], informed
        )
        # A record's passages stay even where their text is left out, since it can be taken in again.
        placed = np.full(len(marks), self.project.record is not None)
        placed[self.base.units.parts.touching(marks["low"], marks["high"])[0]] = True
        placed &= marks["low"] < marks["high"]
        for number in np.flatnonzero(~placed).tolist():
            self._skip(passages[number], "on no sentence")
        return standing(marks[placed])

    def _readings(self, coder: str, passages: list[QdaPassage]) -> Acts:
        """The format does not say what a coder read. Any passage is evidence, even of a code not chosen."""
        units, marked = self.base.units, np.zeros(len(self.base), bool)
        marked[units.touching(*places_of(passages))[1]] = True
        match self.choices.blanks:
            case Blanks.NO:
                read = np.ones(len(units), bool)
            case Blanks.NOT_CODED:
                read = np.zeros(len(units), bool)
            case Blanks.NO_IN_CODED_ROWS:
                read = marked
            case _:
                read = self._finished_rows(coder, marked)
        acts = acts_of(READ, units.lows[read], units.highs[read], 0, False)
        acts["last_category"] = len(self.base.categories) - 1
        return acts if self.base.categories else NO_ACTS

    def _finished_rows(self, coder: str, marked: Mask) -> Mask:
        units = self.base.units
        done = np.array([(coder, document.name) in self.finished for document in units.documents], bool)
        read = done[units.document_of]
        self.summary.remarks.append(
            f"{self.project.name}: {coder} is taken to have read {done.sum():,} of "
            f"{counted(len(done), 'document')}. Only there is text without a code “no”."
        )
        begun = read & np.isin(units.document_of, units.document_of[marked])
        rows = units.by_document[begun[units.by_document]]
        if self.choices.blanks == Blanks.BY_COLUMN and len(rows):
            unread = rows[unread_stretches(marked[rows], units.document_of[rows])]
            read[unread] = False
            if len(unread):
                self.summary.remarks.append(
                    f"{self.project.name}: {counted(len(unread), self.base.unit_name)} from "
                    f"“{units.ids[unread[0]]}” on are “not coded”: too long a stretch for {coder} to give "
                    f"no code."
                )
        return read

    def _new_memos(self) -> list[Memo]:
        """Those that the record does not have. The export may have put several of its memos in one."""
        recorded = self.project.record.corpus.memos if self.project.record else ()
        known = {"", *(line for memo in recorded for line in _lines(memo.text))}
        is_signed, memos = any(passage.coder for passage in self.project.passages), []
        for document, start, end, code, user, text in self.project.memos:
            if document is None and code not in self.ids:
                self.skipped["memo", "on a code not chosen"].append(text[:30])
            elif not known.issuperset(_lines(text)):
                coder = user.removesuffix(INFORMED) or ("" if is_signed or not code else PLAIN_CODER)
                span = (start, end) if start < end else (0, 0)
                category = self.ids.get(code) if document is None or start < end else None
                memos.append(Memo(text, document, *span, category, coder))
        return memos

    def _account(self) -> None:
        project, summary = self.project, self.summary
        unused = sum(len(places) for (noun, _), places in self.skipped.items() if noun == "coding")
        summary.sources.append(project.name)
        summary.read.append(
            f"{project.name}: {counted(len(project.documents), 'document')}, "
            f"{counted(len(self.base), self.base.unit_name)}, "
            f"{len(self.base.categories):,} of {counted(len(project.codes), 'code')}, "
            f"{project.coding_count - unused:,} of {counted(project.coding_count, 'coding')}"
            + (f", {counted(len(project.memos), 'memo')}." if project.memos else ".")
        )
        counting = [f"offsets are read as {project.counting}."] * (project.counting != STANDARD)
        summary.remarks += [f"{project.name}: {remark}" for remark in (*project.remarks, *counting)]
        for (noun, reason), places in self.skipped.items():
            summary.skip(project.name, reason, noun, places)


def _lines(text: str) -> list[str]:
    return [*map(text_key, fit_for_xml(text).splitlines())]


def _with_passages(log: Log, wanted: Acts, informed: bool) -> Log:
    """With what another program has added and removed since the export. A new log gains everything."""
    present = shown_passages(log.acts)[informed]
    if not len(present):
        return log.followed_by(wanted)
    return log.followed_by(
        joined([as_kind(without(present, wanted), WITHDRAW, informed), without(wanted, present)])
    )


def _as_recorded(categories: Codebook, recorded: Codebook, ids: dict[int, int]) -> Codebook:
    """In the order that they had, and exactly as they were wherever the project still says the same."""
    earlier = {ids[category.id]: category for category in recorded if category.id in ids}
    restored = []
    for new in (*(categories[number] for number in earlier), *(c for c in categories if c.id not in earlier)):
        if (old := earlier.get(new.id)) is not None:
            new = replace(
                new,
                colour=old.colour if new.colour == colour_of(old).lower() else new.colour,
                examples=old.examples
                if new.examples == split_examples("; ".join(old.examples))
                else new.examples,
                origin=old.origin,
            )
        restored.append(new)
    return tuple(restored)
