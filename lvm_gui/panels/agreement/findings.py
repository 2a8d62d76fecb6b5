"""All that the panel shows, worked out in the background."""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Codes
from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation.agreement import Agreement, blind_codes, measure_agreement, model_codes
from lvm_core.evaluation.versus import Versus, model_versus_human
from lvm_core.progress import Progress
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.tables.agreement import FROM_A_FILE, versus_table
from lvm_core.tables.table import ResultTable
from lvm_gui.wording import tuning_note


class Contest(NamedTuple):
    """One model against the second coder."""

    versus: Versus
    table: ResultTable
    hand_set: tuple[int, ...]
    caution: str


class Findings(NamedTuple):
    corpus: Corpus
    codes: dict[str, Codes]
    """Of the humans and the models."""
    agreement: Agreement
    contests: dict[str, Contest]


def find(project: Project, results: Results | None, progress: Progress) -> Findings:
    corpus = project.corpus
    averaged = np.array([category.id not in project.unaveraged for category in corpus.categories], bool)
    codes = blind_codes(corpus)
    contests = {}

    def enter(name: str, predicted: Codes, hand_set: tuple[int, ...], caution: str) -> None:
        versus = model_versus_human(corpus, name, predicted, project.truth_coder, averaged, progress)
        codes[name] = predicted
        table = versus_table(corpus.categories, versus, hand_set, digits=2)
        contests[name] = Contest(versus, table, hand_set, caution)

    if results:
        width = len(corpus.categories)
        predicted = results.held_out_codes()
        hand_set = tuple(column for column in results.hand_set if column < width)
        caution = f"{results.run.folds.optimism} {tuning_note(results)}".strip()
        enter(results.coder, predicted, hand_set, caution)
    for name, predicted in model_codes(corpus, contests).items():
        enter(name, predicted, (), FROM_A_FILE)
    return Findings(corpus, codes, measure_agreement(corpus, progress), contests)
