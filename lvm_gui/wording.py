"""Phrases that several parts of the window use."""


def short_name(coder: str) -> str:
    """Without a remark in brackets, such as "(model-labelled)"."""
    return coder.split(" (")[0] or coder
