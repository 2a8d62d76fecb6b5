"""Write the sample of the project file's current version, which the tests must be able to open ever after.

Run it once for each new version: python tools/build_sample_project.py tests/study/samples
"""

import sys
from pathlib import Path

import numpy as np

from lvm_core.corpus.building.parts import join_sentences
from lvm_core.corpus.codebook import codebook_of
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus
from lvm_core.storage.project_file import SUFFIX, VERSION
from lvm_core.study.edits import codebook as edits_codebook
from lvm_core.study.edits import coding as edits_coding
from lvm_core.study.edits import settings as edits
from lvm_core.study.edits.memos import set_unit_memo
from lvm_core.study.opening import store_run
from lvm_core.study.project import Project
from lvm_core.study.run import train_run
from lvm_core.study.study import Study

TEXTS = ("📌 The rule is fair.", "People must be free.", "It rained all day.")


def main(folder: Path) -> None:
    texts = [f"{number}: {text}" for number, text in enumerate(TEXTS * 6)]
    documents = [f"document {row // 3}" for row in range(len(texts))]
    sentences = join_sentences(texts, documents, [f"s{row}" for row in range(len(texts))])
    codes = np.array([[1, 0], [0, 1], [0, 0]] * 4 + [[-1, -1]] * 6, np.int8)
    variables = {"side": ["for"] * 9 + ["against"] * 9}
    study = Study.new(
        Project(Corpus(sentences, codebook_of(["justice", "freedom"]), {"Ann": Coding.of(codes)}, variables))
    )
    for edit in (
        edits_codebook.recolour_category(0, "#112233"),
        edits_coding.correct(2, "Ann", 1, True),
        edits_coding.mark_picked(12),
        edits_coding.mark_passage(1, 18, 22, "Ann", 0, blind=True),
        set_unit_memo(1, "It’s <b>free</b>"),
        edits.set_quoted(0, True),
        edits.ignore_word(0, "rule"),
        edits.set_threshold(1, 0.25),
        edits.set_folds(2),
    ):
        study.apply(edit)
    run = store_run(study, train_run(study.project))
    study.apply(edits.start_audit(run.probabilities, 4, seed=1))
    study.save_as(folder / f"version-{VERSION}{SUFFIX}")
    study.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
