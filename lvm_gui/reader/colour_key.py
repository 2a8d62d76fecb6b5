"""Which categories the reader draws, and with which tags."""

import numpy as np

from lvm_core.arrays import Mask
from lvm_core.corpus.codebook import parent_columns
from lvm_core.corpus.colours import tags_of
from lvm_gui.workspace import Purpose, Workspace

_MANY = 24


class ColourKey:
    def __init__(self, workspace: Workspace) -> None:
        self.categories = categories = workspace.categories
        self.tags = tags_of(categories)
        self.columns = {category.id: column for column, category in enumerate(categories)}
        self.shown = np.array([category.id not in workspace.hidden for category in categories], bool)
        if (
            (listing := workspace.listing)
            and listing.purpose == Purpose.REVIEW
            and listing.column is not None
        ):
            self.shown = np.arange(len(categories)) == listing.column
        self.is_large = len(categories) > _MANY
        """More than anybody can tell apart by tag and colour."""
        self._parents = np.array([-1 if p is None else p for p in parent_columns(categories)], np.int64)

    def name_beside_tag(self, column: int) -> str:
        """Without a leading number that the tag shows already."""
        return " ".join(self.categories[column].name.split()).removeprefix(f"{self.tags[column]} ")

    def drawn(self, given: Mask) -> Mask:
        """Those that are switched on. A child's code stands for its parent's."""
        return self.deepest(given & self.shown)

    def deepest(self, given: Mask) -> Mask:
        """For shape (categories,) or (lines, categories)."""
        *lines, columns = (given & (self._parents >= 0)).nonzero()
        deepest = given.copy()
        deepest[(*lines, self._parents[columns])] = False
        return deepest
