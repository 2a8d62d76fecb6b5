"""Which categories an import keeps: those of a codebook, or those that the user names."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from lvm_core.corpus.codebook import Codebook, name_key, outline, parent_columns
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.recoding import with_merged_category
from lvm_core.formats.summary import Summary
from lvm_core.wording import listed


def only_categories(corpus: Corpus, names: Collection[str], reason: str, summary: Summary) -> Corpus:
    """A category that goes leaves its codes to the nearest one above it that stays."""
    wanted, categories = {*map(name_key, names)}, corpus.categories
    if not (others := [category.name for category in categories if name_key(category.name) not in wanted]):
        return corpus
    summary.skip(listed(summary.sources, 3) or "The input", reason, "category", others)
    heirs: dict[int | None, int] = {}
    kept = {}
    for category in (categories[column] for column, _ in outline(categories)):
        if name_key(category.name) in wanted:
            heirs[category.id] = category.id
            kept[category.id] = replace(category, parent=heirs.get(category.parent))
        elif category.parent in heirs:
            heirs[category.id] = heirs[category.parent]
    codings = dict(corpus.codings)
    for source in (category.id for category in categories if category.id in heirs.keys() - kept.keys()):
        codings = {
            coder: with_merged_category(coding, categories, source, heirs[source])
            for coder, coding in codings.items()
        }
    memos = tuple(memo for memo in corpus.memos if memo.category is None or memo.category in kept)
    return replace(
        corpus, categories=tuple(kept[c.id] for c in categories if c.id in kept), codings=codings, memos=memos
    )


def relevant_part(codebook: Codebook, names: Sequence[str]) -> Codebook:
    """These categories with those above them."""
    wanted, parents = {*map(name_key, names)}, parent_columns(codebook)
    columns: set[int | None] = {n for n, category in enumerate(codebook) if name_key(category.name) in wanted}
    for column, _ in reversed(outline(codebook)):
        columns |= {parents[column]} if column in columns else set()
    return tuple(category for column, category in enumerate(codebook) if column in columns)
