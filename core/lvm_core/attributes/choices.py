"""What a user chooses about attribute selection, and a project keeps."""

from dataclasses import dataclass

from lvm_core.attributes.lexicon import Inventory
from lvm_core.attributes.selection import THRESHOLD


@dataclass(frozen=True)
class Choices:
    """None stands for the usual choice."""

    method: str = "semcor"
    compose: str = "multiply"
    rule: str | None = None
    threshold: float = THRESHOLD
    inventory: Inventory | None = None
    topics: int | None = None
