"""Add words from the text to a category's examples."""

from lvm_core.study.edits.codebook import set_examples
from lvm_gui.workspace import Workspace

_LONGEST = 200


def selected_example(workspace: Workspace) -> str:
    if (words := workspace.words) and words.end - words.start <= _LONGEST:
        return " ".join(
            workspace.corpus.units.documents[words.document].text[words.start : words.end].split()
        )
    return ""


def add_example(workspace: Workspace, example: str, column: int) -> None:
    category = workspace.corpus.categories[column]
    workspace.apply(set_examples(category.id, [*category.examples, example]))
    workspace.noticed.emit(f"“{example}” is now an example of {category.name}. The codebook lists them all.")
