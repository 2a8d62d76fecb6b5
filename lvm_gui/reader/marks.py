"""Work out the highlights and phrases of the units on screen, in the background, and remember them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from PySide6.QtCore import QObject, Signal

from lvm_core.arrays import Ints, Mask
from lvm_core.attributes.choices import Choices
from lvm_core.attributes.labels import Label
from lvm_core.attributes.selector import Selector
from lvm_core.corpus.units import Span
from lvm_core.models.explanation import Explanation, Triggers
from lvm_core.progress import Progress
from lvm_core.study.results import Results
from lvm_gui.reader.colour_key import ColourKey
from lvm_gui.reader.highlights import Highlight, PhraseMark
from lvm_gui.tasks import Tasks
from lvm_gui.workspace import Workspace

Value = TypeVar("Value")
Fetch = Callable[[Ints, Progress], Mapping[int, Value]]
_REMEMBERED_ROWS = 5000
_WORTH_OUTLINING = 0.02


class RowCache(QObject, Generic[Value]):
    arrived = Signal()

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self._source: object = None
        self._fetch: Fetch[Value] | None = None
        self.values: dict[int, Value] = {}

    def follow(self, source: object, fetch: Fetch[Value] | None) -> None:
        """Forget everything, unless the values still come from the same source."""
        if source != self._source:
            self._tasks.cancel(self)
            self._source, self._fetch, self.values = source, fetch, {}

    def want(self, rows: Ints) -> None:
        fetch = self._fetch
        if fetch is None or self._tasks.is_running(self):
            return
        if len(self.values) > _REMEMBERED_ROWS:
            self.values = {row: self.values[row] for row in rows.tolist() if row in self.values}
        missing = np.array([row for row in rows.tolist() if row not in self.values], np.int64)
        if len(missing):
            self._tasks.start(
                lambda progress: fetch(missing, progress),
                self._keep,
                key=self,
                owner=self,
                failed=self._give_up,
            )

    def _keep(self, values: Mapping[int, Value]) -> None:
        self.values.update(values)
        self.arrived.emit()

    def _give_up(self, error: Exception) -> None:
        self._fetch = None  # Every repaint would otherwise fail again.
        self._tasks.failed.emit(error)


class Marks(QObject):
    """Triggers are kept for every category, given or not, so moving a threshold needs only a repaint."""

    arrived = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._triggers: RowCache[Triggers] = RowCache(workspace.tasks, self)
        self._phrases: RowCache[list[PhraseMark]] = RowCache(workspace.tasks, self)
        self._given: dict[int, Mask] = {}
        self._given_by: object = None
        self._triggers.arrived.connect(self.arrived)
        self._phrases.arrived.connect(self.arrived)
        self.follow()

    def follow(self) -> None:
        workspace = self._workspace
        results, units = workspace.results, workspace.corpus.units
        self.key = ColourKey(workspace)
        if (
            given_by := results and (results.run, results.project.thresholds, results.categories)
        ) != self._given_by:
            self._given, self._given_by = {}, given_by
        if results:
            source = results.run, results.sources.tobytes()
            self._triggers.follow(source, lambda rows, progress: _triggers_by_row(results, rows, progress))
        else:
            self._triggers.follow(None, None)
        labeller = PhraseLabeller.of(workspace)

        def phrases(rows: Ints, progress: Progress) -> dict[int, list[PhraseMark]]:
            return dict(zip(rows.tolist(), labeller.marks(units.texts_of(rows), progress), strict=True))

        self._phrases.follow((units, labeller), phrases)

    def want(self, rows: Ints) -> None:
        if self._workspace.visible_results:
            self._triggers.want(rows[self._workspace.read_by_model(rows)])
        if self._workspace.labels_phrases:
            self._phrases.want(rows)

    def given(self, results: Results, row: int) -> Mask:
        """A hand code changes none of the model's, and deciding in a large tree is slow."""
        if row not in self._given:
            self._given = self._given if len(self._given) < _REMEMBERED_ROWS else {}
            self._given[row] = results.given(row)
        return self._given[row]

    def highlights(self, row: int, within: Span | None = None) -> list[Highlight]:
        workspace = self._workspace
        results, triggers = workspace.visible_results, self._triggers.values.get(row)
        if results is None or triggers is None:
            return []
        if within:
            triggers = triggers.part(slice(*triggers.start.searchsorted(within)))
        chosen = workspace.column if row == workspace.row else workspace.listing and workspace.listing.column
        return highlights_of(triggers, self.given(results, row), self.key, chosen)

    def phrases(self, row: int) -> list[PhraseMark]:
        return self._phrases.values.get(row, []) if self._workspace.labels_phrases else []


def highlights_of(
    triggers: Triggers, given: Mask, key: ColourKey, chosen: int | None = None
) -> list[Highlight]:
    """One unit's highlights. The `chosen` category shows its words, or else the one that came closest."""
    categories, tags = key.categories, key.tags
    shown = key.drawn(given)[triggers.category]
    if chosen is not None and key.shown[chosen]:
        strengths = np.where(triggers.category == chosen, triggers.probability, 0)
        shown |= strengths > 0 if given[chosen] else strengths >= strengths.max(initial=_WORTH_OUTLINING)
    parts = triggers.start, triggers.end, triggers.previous_start, triggers.category, triggers.probability
    return [
        Highlight(start, end, previous, column, categories[column], tags[column], probability, given[column])
        for start, end, previous, column, probability in zip(
            *(part[shown].tolist() for part in parts), strict=True
        )
    ]


def possible_triggers(explanation: Explanation) -> Triggers:
    return explanation.triggers(np.ones((len(explanation.texts), explanation.probability.shape[1]), bool))


class PhraseLabeller(NamedTuple):
    """All that the phrases' labels depend on."""

    selector: Selector | None
    choices: Choices
    labels: tuple[Label, ...]

    @classmethod
    def of(cls, workspace: Workspace) -> "PhraseLabeller":
        project = workspace.project
        return cls(workspace.phrase_selector, project.attribute_choices, project.phrase_labels)

    def marks(self, texts: Sequence[str], progress: Progress) -> list[list[PhraseMark]]:
        from lvm_core.attributes.labelling import label_phrases
        from lvm_core.attributes.prepared import prepare

        selector = self.selector or prepare(self.choices, self.labels, progress=progress).selector
        marks: list[list[PhraseMark]] = [[] for _ in texts]
        for found in label_phrases(texts, selector, progress):
            if found.attributes:
                caption = ", ".join(found.attributes).replace("_", " ")
                marks[found.sentence].append(PhraseMark(found.adjective_span, found.noun_span, caption))
        return marks


def _triggers_by_row(results: Results, rows: Ints, progress: Progress) -> dict[int, Triggers]:
    by_row = {}
    for part, explanation in results.explain_rows(rows, progress):
        triggers = possible_triggers(explanation)
        bounds = triggers.sentence.searchsorted(np.arange(len(part) + 1)).tolist()
        for number, row in enumerate(part.tolist()):
            by_row[row] = triggers.part(slice(bounds[number], bounds[number + 1]))
    return by_row
