"""Every word of a corpus with its place, found once for searching and counting."""

import threading
from weakref import WeakKeyDictionary

import numpy as np

from lvm_core.corpus.units import Units
from lvm_core.progress import SILENT, Progress
from lvm_core.text.words import EDITION, find_words, normalise

_CHUNK = 1000


class Concordance:
    """The arrays have an entry for each running word, in the order of the rows. Offsets are into the unit."""

    def __init__(self, units: Units, progress: Progress, edition: int) -> None:
        self.edition = edition
        self.numbers: dict[str, int] = {}
        """Of each distinct word, in its plain spelling."""
        by_form: dict[str, int] = {}
        parts = [np.zeros((4, 0), np.int32)]
        for chunk in progress.chunks(len(units), _CHUNK, "Reading the words"):
            found = find_words(units.texts[chunk], edition)
            for form in dict.fromkeys(found.forms):
                if form not in by_form:
                    by_form[form] = self.numbers.setdefault(normalise(form), len(self.numbers))
            rows = np.arange(chunk.start, chunk.stop).repeat(np.diff(found.bounds))
            parts.append(
                np.array([[*map(by_form.get, found.forms)], rows, found.starts, found.ends], np.int32)
            )
        self.words, self.rows, self.starts, self.ends = np.concatenate(parts, axis=1)
        self.spellings = list(self.numbers)


_known: WeakKeyDictionary[Units, dict[int, Concordance]] = WeakKeyDictionary()
_building = threading.Lock()


def concordance_of(units: Units, progress: Progress = SILENT, edition: int = EDITION) -> Concordance:
    """Built once for these units, which takes about a second for 100,000 sentences."""
    with _building:
        known = _known.setdefault(units, {})
        if edition not in known:
            known[edition] = Concordance(units, progress, edition)
        return known[edition]
