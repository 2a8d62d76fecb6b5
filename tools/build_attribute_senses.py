"""Learn the method `semcor`: python tools/build_attribute_senses.py SEMCOR_FOLDER [--test]

The folder has sentences.csv (id, document, text) and phrases.csv (id, start, attribute). An attribute may be
"none", or "name" for the first word of a name. With --test nothing is written: each fifth of the documents is
labelled by what was learned from the others.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from lvm_core.attributes.labelling import label_phrases
from lvm_core.attributes.lexicon import NO_ATTRIBUTE, RESOURCES, base_noun, named_inventory
from lvm_core.attributes.methods import Setup, make_selector
from lvm_core.attributes.phrases import find_phrases, is_name
from lvm_core.attributes.selection import THRESHOLD
from lvm_core.attributes.semcor import adjective_vectors, by_entry, semcor_selector
from lvm_core.attributes.senses import FILE, Senses, Uses, Weights, candidates, entry_of
from lvm_core.cli.download import ensure_encoder
from lvm_core.encoder.encoder import load_encoder

FOLDS = 5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--test", action="store_true")
    arguments = parser.parse_args()
    sentences, phrases = (
        list(csv.DictReader((arguments.folder / name).read_text("utf-8").splitlines()))
        for name in ("sentences.csv", "phrases.csv")
    )
    truth = {(row["id"], int(row["start"])): row["attribute"] for row in phrases}
    ensure_encoder()
    if arguments.test:
        test(sentences, truth)
    else:
        uses, weights = learn(sentences, truth)
        np.savez_compressed(Path(str(RESOURCES / FILE)), **uses._asdict(), **weights._asdict())


def learn(sentences, truth):
    texts, tagged = [row["text"] for row in sentences], {}
    for each in find_phrases(texts):
        key = sentences[each.sentence]["id"], each.adjective_span[0]
        if (
            key in truth
            and entry_of(each.phrase.adjective)
            and not is_name(texts[each.sentence], *each.adjective_span)
        ):
            tagged.setdefault(key, each)
    found = list(tagged.values())
    vectors = adjective_vectors(load_encoder(), texts, found)
    uses = Uses(
        np.array([entry_of(each.phrase.adjective) for each in found]),
        np.array([base_noun(each.phrase.noun) for each in found]),
        np.array([truth[key] for key in tagged]),
        np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8),
    )
    documents = np.array([sentences[each.sentence]["document"] for each in found])
    senses, evidence, right = Senses(uses, Weights(None, None)), ([], []), []
    for entry, rows in by_entry(each.phrase for each in found).items():
        # A document tends to keep to one sense, and users' documents will have no vote of their own.
        heard = documents[rows, None] != documents[rows]
        for kind, own in zip(evidence, (None, vectors[rows]), strict=True):
            kind.extend(np.vstack(senses.evidence([found[row].phrase for row in rows], own, heard)))
        right += [name in uses.attributes[row].split(";") for row in rows for name in candidates(entry)]
    regression = LogisticRegression(C=10, fit_intercept=False, max_iter=1000)
    return uses, Weights(*(regression.fit(np.array(kind), right).coef_[0] for kind in evidence))


def test(sentences, truth):
    folds = {
        name: number % FOLDS for number, name in enumerate(sorted({row["document"] for row in sentences}))
    }
    answers = {"wordnet": {}, "semcor without the encoder": {}, "semcor": {}}
    for fold in range(FOLDS):
        senses = Senses(*learn([row for row in sentences if folds[row["document"]] != fold], truth))
        held_out = [row for row in sentences if folds[row["document"]] == fold]
        selectors = [
            semcor_selector(senses, named_inventory("all"), encoder, "largest", THRESHOLD)
            for encoder in (None, load_encoder())
        ]
        for own, selector in zip(
            answers.values(), [make_selector(Setup("wordnet")), *selectors], strict=True
        ):
            for each in label_phrases([row["text"] for row in held_out], selector):
                own.setdefault((held_out[each.sentence]["id"], each.adjective_span[0]), each.attributes)
    wanted = sum(given not in (NO_ATTRIBUTE, "name") for given in truth.values())
    for name, own in answers.items():
        hits = [own[key][0] in given.split(";") for key, given in truth.items() if own.get(key)]
        print(f"{name}: precision {np.mean(hits):.3f}, recall {sum(hits) / wanted:.3f}")


if __name__ == "__main__":
    main()
