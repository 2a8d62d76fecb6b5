"""Word-level models of the values in a text, with exact explanations."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lvm_core.models.estimator import LatentValueModel

__version__ = "0.2.0"
__all__ = ["LatentValueModel"]


def __getattr__(name: str) -> Any:
    # The estimator needs scikit-learn, whose import would add a second to every start.
    if name == "LatentValueModel":
        from lvm_core.models.estimator import LatentValueModel

        return LatentValueModel
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
