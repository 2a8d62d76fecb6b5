"""Why coders disagree on a category: who gives it alone, and what the others give instead."""

from collections.abc import Mapping

import numpy as np

from lvm_core.arrays import NO, YES, Codes
from lvm_core.corpus.codebook import Codebook
from lvm_core.progress import Progress
from lvm_core.tables.table import Cell, ResultTable, count_cell
from lvm_gui.widgets.links import Link, LinkedTable
from lvm_gui.wording import short_name

_MOST_CODERS = 6
_MOST_RIVALS = 2


def disputes_table(
    categories: Codebook, codes: Mapping[str, Codes], column: int, unit: str, progress: Progress
) -> LinkedTable:
    name = categories[column].name
    withheld = np.any([own[:, column] == NO for own in codes.values()], axis=0)
    alone = {coder: np.flatnonzero((own[:, column] == YES) & withheld) for coder, own in codes.items()}
    lines = []
    for coder in progress.over(sorted(alone, key=lambda coder: -len(alone[coder]))[:_MOST_CODERS]):
        rows, others = alone[coder], [other for other in codes if other != coder]
        who, other = short_name(coder), short_name(others[0]) if len(others) == 1 else "another"
        lines.append((f"{who} gave it, {other} did not", f"{name}: given by {who}, not by {other}", rows))
        theirs = (codes[other][rows] for other in others)
        instead = np.any([(given == YES) & (given[:, [column]] == NO) for given in theirs], axis=0)
        instead &= codes[coder][rows] == NO
        counts = instead.sum(axis=0)
        for rival in np.argsort(-counts, kind="stable")[:_MOST_RIVALS].tolist():
            if counts[rival]:
                swap = f"{other} gave {categories[rival].name}"
                lines.append((f"    {swap} instead", f"{who} gave {name}, {swap}", rows[instead[:, rival]]))
    cells = [[Cell(text), count_cell(len(rows))] for text, _, rows in lines]
    links = {(line, 1): Link(title, rows.copy, column) for line, (_, title, rows) in enumerate(lines)}
    return LinkedTable(
        ResultTable(f"Disputes over {name}", ["Dispute", f"{unit.capitalize()}s"], cells), links
    )
