"""All that the panel shows, worked out in the background."""

from typing import NamedTuple

from lvm_core.analysis.disputes import OpenDisputes, find_disputes
from lvm_core.analysis.model_coders import ModelCoder, model_coders
from lvm_core.arrays import Codes
from lvm_core.evaluation.agreement import Agreement, blind_codes, measure_agreement, measure_words
from lvm_core.evaluation.marked_words import MarkedWords, marked_words
from lvm_core.evaluation.versus import Versus
from lvm_core.progress import Progress
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.tables.table import ResultTable
from lvm_core.tables.versus import single_coder_table, versus_table


class Contest(NamedTuple):
    """One model against the second coder, or against the only one."""

    model: ModelCoder
    versus: Versus
    table: ResultTable


class Agreements(NamedTuple):
    project: Project
    codes: dict[str, Codes]
    """Of the humans and the models."""
    agreement: Agreement
    words: MarkedWords
    by_word: Agreement | None
    disputes: OpenDisputes
    contests: dict[str, Contest]


def find(project: Project, results: Results | None, progress: Progress) -> Agreements:
    corpus, contests = project.corpus, {}
    for model in model_coders(project, results):
        versus = model.versus(project, progress=progress)
        tabulate = versus_table if versus.second_coders else single_coder_table
        contests[model.name] = Contest(model, versus, tabulate(corpus.categories, versus, model.hand_set, 2))
    codes = blind_codes(corpus) | {name: contest.model.held_out for name, contest in contests.items()}
    words = marked_words(corpus)
    by_word = measure_words(corpus, words, progress) if len(words.row_of) else None
    agreement = measure_agreement(corpus, progress)
    return Agreements(project, codes, agreement, words, by_word, find_disputes(corpus), contests)
