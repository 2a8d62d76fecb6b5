"""Phrases that several parts of the window use."""

from lvm_core.study.results import Results
from lvm_core.wording import counted, listed


def short_name(coder: str) -> str:
    """Without a remark in brackets, such as "(model-labelled)"."""
    return coder.split(" (")[0] or coder


def tuning_note(results: Results | None) -> str:
    """To stand beside every figure that the user's own thresholds or ignored words have shaped."""
    if results is None:
        return ""
    parts = []
    if names := [results.categories[column].name for column in results.hand_set]:
        parts.append(f"the threshold of {listed(names, 3)}")
    if rules := results.run.model.settings.ignored:
        parts.append(counted(len(rules), "ignored word"))
    return f"Tuned by hand ({'; '.join(parts)}), so scores may be optimistic." if parts else ""
