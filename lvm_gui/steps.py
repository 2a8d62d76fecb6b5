"""What the button of each next step says, and does."""

from lvm_core.study.standing import Step
from lvm_gui.workspace import Workspace

STEP_NAMES = {Step.DEFINE: "Define", Step.TRAIN: "Train", Step.REVIEW: "Review", Step.SAMPLE: "Code a sample"}
_ACTIONS = {Step.DEFINE: "codebook", Step.TRAIN: "train", Step.SAMPLE: "sample"}


def take_step(workspace: Workspace, step: Step, column: int | None) -> None:
    if column is not None and column < len(workspace.corpus.categories):
        workspace.select(workspace.row, column)  # The codebook opens on the selected category.
        if step == Step.REVIEW:
            workspace.review(column)
    if step in _ACTIONS:
        workspace.requested.emit(_ACTIONS[step])
