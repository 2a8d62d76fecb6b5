"""`lvm attributes`: what adjectives say about their nouns."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from lvm_core.attributes.counts import COUNTS_SUFFIX
from lvm_core.attributes.evidence import sightings
from lvm_core.attributes.labels import Label, wordnet_gold
from lvm_core.attributes.methods import CORPUS_METHODS, METHODS, Setup, make_selector, setup_remarks
from lvm_core.attributes.phrases import parse_phrase
from lvm_core.attributes.prepared import present_encoder
from lvm_core.attributes.selection import COMPOSITIONS, RULES, THRESHOLD
from lvm_core.attributes.selector import Selector
from lvm_core.attributes.topics import MAX_TOPICS
from lvm_core.cli import inputs
from lvm_core.cli.console import progress_bar, remark
from lvm_core.cli.phrase_output import are_documents, write_labelled
from lvm_core.cli.tables import print_json, print_tables
from lvm_core.encoder.encoder import Encoder, load_encoder
from lvm_core.errors import InputError
from lvm_core.evaluation.attributes import evaluate_methods
from lvm_core.formats.background import background_counts, write_counts
from lvm_core.formats.files import check_output
from lvm_core.formats.tabular import phrases as phrase_tables
from lvm_core.formats.tabular.writing import TABLE_OUTPUTS
from lvm_core.tables import attributes as report

_DEFAULTS = "By default semcor for documents, and wordnet for bare phrases."


def _option(metavar: str, text: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, **limits)


def attributes(
    files: Annotated[list[Path] | None, inputs.INPUT] = None,
    out: Annotated[Path | None, _option("OUT.csv", "Where the phrases go, with their attributes.")] = None,
    method: Annotated[str | None, _option("NAME", f"{', '.join(METHODS)}. {_DEFAULTS}")] = None,
    compose: Annotated[str, _option("add|multiply", "How the two words' vectors combine.")] = "multiply",
    inventory: Annotated[str | None, _option("NAME|FILE", "core, property, all, or your own list.")] = None,
    train: Annotated[Path | None, _option("LABELLED.csv", "The phrases that learned learns from.")] = None,
    select: Annotated[str | None, _option("RULE", f"{', '.join(RULES)}.")] = None,
    threshold: Annotated[float, _option("SHARE", "For --select threshold.", min=0, max=1)] = THRESHOLD,
    topics: Annotated[int | None, _option("N", "For c-lda.", min=1, max=MAX_TOPICS)] = None,
    seed: Annotated[int, _option("N", "For c-lda and for folds.", min=0)] = 0,
    without_wordnet: Annotated[
        bool, _option("", "Keep WordNet's links from learned.", "--without-wordnet")
    ] = False,
    without_encoder: Annotated[
        bool, _option("", "Use no word vectors, even where they are present.", "--without-encoder")
    ] = False,
    background: Annotated[
        list[Path] | None,
        _option("CORPUS", f"Text, CoNLL-U or a {COUNTS_SUFFIX} file, in place of Wikipedia."),
    ] = None,
    save_counts: Annotated[
        Path | None, _option("FILE", "Keep the background's counts for next time.")
    ] = None,
    explain: Annotated[list[str] | None, _option("PHRASE", "Show a phrase's vectors and evidence.")] = None,
    evaluate: Annotated[
        bool, _option("", "Score the methods on INPUT's labelled phrases.", "--evaluate")
    ] = False,
    gold: Annotated[bool, _option("", "Take the phrases of WordNet's examples as INPUT.", "--gold")] = False,
    sweep_topics: Annotated[
        bool, _option("", "Also score c-lda by number of topics.", "--sweep-topics")
    ] = False,
    as_json: Annotated[bool, _option("", "Print the scores as JSON.", "--json")] = False,
    encoding: inputs.EncodingOption = None,
) -> None:
    """Say what adjectives ascribe to their nouns.

    "Hot tea" is about temperature. INPUT is a table with the columns adjective and noun, or documents.
    """
    files, background = files or [], background or []
    setup = Setup(
        _chosen("--method", method or ("learned" if train else "wordnet"), METHODS),
        _chosen("--compose", compose, list(COMPOSITIONS)),
        select and _chosen("--select", select, RULES),
        threshold,
        phrase_tables.read_inventory(inventory, encoding) if inventory else None,
        topics=topics,
        seed=seed,
        labels=_read_labels([train], encoding) if train else (),
        use_wordnet=not without_wordnet,
    )
    _check_request(bool(files) + gold, bool(out or evaluate), bool(explain or save_counts))
    if (sweep_topics or as_json) and not evaluate:
        raise InputError("--sweep-topics and --json go with --evaluate.")
    if setup.method == "learned" and not train and (out or explain):
        raise InputError("The method “learned” needs labelled phrases: give --train LABELLED.csv.")
    if train and setup.method != "learned":
        remark(f"The method “{setup.method}” learns nothing, so --train is not used.")
    read = [*files, *background, *(Path(path) for path in (train, inventory) if path)]
    for path, suffixes in (out, TABLE_OUTPUTS), (save_counts, [COUNTS_SUFFIX]):
        if path:
            check_output(path, read, suffixes)
    if out and not (method or train) and are_documents(files, encoding):
        setup = replace(setup, method="semcor")
    tested = (wordnet_gold() if gold else _read_labels(files, encoding)) if evaluate else []
    methods = [setup.method] if method else [m for m in METHODS if m != "learned" or train or not gold]

    if background:
        with progress_bar("Counting") as progress:
            setup = replace(setup, counts=background_counts(background, progress))
    if save_counts:
        write_counts(save_counts, setup.background)
    if not without_encoder and (setup.method == "learned" or (evaluate and "learned" in methods)):
        setup = replace(setup, encoder=_encoder())
    elif not without_encoder and setup.method == "semcor":
        setup = replace(setup, encoder=present_encoder())
    remark(*setup_remarks(setup))
    if out or explain:
        with progress_bar("Building the vectors") as progress:
            selector = make_selector(setup, progress)
        for phrase in explain or []:
            _explain(phrase, selector, setup)
        if out:
            write_labelled(files, out, selector, encoding)
    if evaluate:
        _evaluate(tested, setup, methods, sweep_topics, as_json)


def _chosen(option: str, value: str, choices: Sequence[str]) -> str:
    if value.lower() not in choices:
        raise InputError(f"{option} cannot be “{value}”. Choose from: {', '.join(choices)}.")
    return value.lower()


def _check_request(sources: int, uses_input: bool, needs_no_input: bool) -> None:
    if sources > 1:
        raise InputError("Give either INPUT or --gold.")
    if sources and not uses_input:
        raise InputError(
            "Give --out OUT.csv to label the phrases, or --evaluate to score the methods on them."
        )
    if not sources and (uses_input or not needs_no_input):
        raise InputError('Give a table of phrases or some documents, or try --explain "hot tea".')


def _read_labels(paths: Sequence[Path], encoding: str | None) -> list[Label]:
    tables = [phrase_tables.read_labels(path, encoding) for path in paths]
    remark(*(str(skipped) for table in tables for skipped in table.skipped))
    return [label for table in tables for label in table.labels]


def _encoder() -> Encoder | None:
    from lvm_core.cli.download import ensure_encoder

    try:
        ensure_encoder()
    except InputError as error:
        remark(str(error), "“learned” goes on without word vectors, and so less accurately.")
        return None
    return load_encoder()


def _explain(text: str, selector: Selector, setup: Setup) -> None:
    analysis = selector.analyse(parse_phrase(text))
    shown = [analysis.attributes[at] for at in report.components(analysis)]
    print_tables(
        [
            report.vector_table(analysis),
            report.evidence_table(sightings(setup, analysis.phrase, shown), setup),
        ]
    )


def _evaluate(
    labels: Sequence[Label], setup: Setup, methods: Sequence[str], sweep: bool, as_json: bool
) -> None:
    with progress_bar("Evaluating") as progress:
        evaluation = evaluate_methods(labels, setup, methods, sweep, progress)
    if as_json:
        print_json(report.evaluation_values(evaluation))
        return
    tables = [report.methods_table(evaluation), report.methods_table(evaluation, sparse=True)]
    if evaluation.unseen is not None:
        tables.append(report.learning_table(evaluation, evaluation.unseen))
    tables += [report.topics_table(evaluation), report.kappa_table(evaluation)]
    if len(methods) == 1:
        compose = setup.compose if setup.method in CORPUS_METHODS else ""
        trial = next(trial for trial in evaluation.trials if trial.compose == compose)
        tables += [report.attributes_table(evaluation, trial), report.wrong_table(evaluation, trial)]
    print_tables(table for table in tables if table.rows)
