"""Everything that a researcher has put into a study."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lvm_core.arrays import Ints
from lvm_core.attributes.choices import Choices
from lvm_core.attributes.labels import Label
from lvm_core.corpus.corpus import Corpus
from lvm_core.models.settings import ModelSettings
from lvm_core.study.audit import Audit
from lvm_core.study.blinding import Blinding


class ShelvedAudit(NamedTuple):
    """An audit of other units than today's, with their places. It comes back when they do."""

    audit: Audit
    lows: Ints
    highs: Ints


@dataclass(frozen=True, eq=False)
class Project:
    """Never changed in place. `Study.apply` is the one way from a project to the next."""

    corpus: Corpus = field(default_factory=Corpus)
    settings: ModelSettings = field(default_factory=ModelSettings)
    model_chosen: bool = False
    """Whether the user has chosen the model. Until then the window takes the most accurate at hand."""
    truth_coder: str | None = None
    """The coder whose codes alone are the truth, or None for every coded unit."""
    fold_count: int = 5
    fold_variable: str | None = None
    """The variable whose groups stay together in a fold, or None for documents."""
    thresholds: Mapping[int, float] = field(default_factory=dict)
    """Set by hand, by category id."""
    unaveraged: frozenset[int] = frozenset()
    """Ids of the categories that stay out of the averages."""
    quoted: tuple[int, ...] = ()
    """Rows chosen for the report."""
    audit: Audit | None = None
    shelved_audit: ShelvedAudit | None = None
    blinding: Blinding = field(default_factory=Blinding)
    phrase_labels: tuple[Label, ...] = ()
    """Adjective-noun phrases with the attributes that coders gave them."""
    attribute_choices: Choices = field(default_factory=Choices)
    highest_category_id: int = -1
    """The highest id that a category had before now, also one that was deleted or undone."""
    revision: int = 0
    """Names what a run learns from, so compare it for equality only. Undo brings the earlier one back."""

    @property
    def next_category_id(self) -> int:
        return 1 + max([self.highest_category_id, *(category.id for category in self.corpus.categories)])

    def with_corpus(self, **changes: Any) -> "Project":
        return replace(self, corpus=replace(self.corpus, **changes))
