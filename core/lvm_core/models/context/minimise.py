"""L-BFGS on many independent problems in step, so that one matrix product serves them all."""

from collections import deque
from collections.abc import Callable

import numpy as np

from lvm_core.arrays import Floats
from lvm_core.progress import Progress

TOLERANCE = 1e-2
"""Stop when three steps have lowered the losses by less than this share. More steps change no score."""
MEMORY = 6

History = deque[tuple[Floats, Floats, Floats]]
"""Recent moves, each with the change of gradient along it and the inverse of their product, or else 0."""


def minimise(
    objective: Callable[[Floats], tuple[Floats, Floats]],
    start: Floats,
    curvature: Floats,
    progress: Progress,
    steps: int,
) -> Floats:
    """Each line of `start` is a problem. The objective gives their positive losses, and their gradients.

    `curvature` guesses the second derivatives.
    """
    point = start
    loss, gradient = objective(point)
    losses, history = [loss], History(maxlen=MEMORY)
    scale = np.minimum(1, 0.3 * loss / np.maximum(np.vecdot(gradient, gradient / curvature), 1e-20))
    reach = np.ones(len(point), np.float32)
    for _ in progress.over(range(steps)):
        move = _direction(gradient, history, curvature, scale.astype(np.float32)) * reach[:, None]
        new_loss, new_gradient = objective(point + move)
        change = new_gradient - gradient
        product = np.vecdot(move, change)
        # A problem whose move failed stays where it was, and tries a shorter one while the others go on.
        failed = ~(new_loss <= loss + 1e-4 * np.vecdot(move, gradient))
        useful = (product > 1e-8) & ~failed
        history.append((move, change, useful / np.maximum(product, 1e-8)))
        scale = np.where(useful, product / np.maximum(np.vecdot(change, change / curvature), 1e-20), scale)
        reach = np.where(failed, 0.3 * reach, np.minimum(1, 4 * reach))
        new_point = point + move
        new_point[failed], new_gradient[failed], new_loss[failed] = (
            point[failed],
            gradient[failed],
            loss[failed],
        )
        point, loss, gradient = new_point, new_loss, new_gradient
        losses.append(loss)
        if len(losses) > 6 and np.mean((losses[-4] - loss) / (loss + 1)) < TOLERANCE:
            break
    return point


def _direction(gradient: Floats, history: History, curvature: Floats, scale: Floats) -> Floats:
    """The two-loop recursion."""
    direction, shares = np.negative(gradient), []
    for move, change, inverse in reversed(history):
        shares.append(np.vecdot(move, direction) * inverse)
        direction -= shares[-1][:, None] * change
    direction *= scale[:, None] / curvature
    for (move, change, inverse), share in zip(history, reversed(shares), strict=True):
        direction += (share - np.vecdot(change, direction) * inverse)[:, None] * move
    return direction
