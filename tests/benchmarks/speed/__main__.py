"""Print the manual's tables of speed. It needs `lime` installed, and a quiet machine."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.speed.measure import probe, run

SHARED_DATA = Path(__file__).parents[4] / "shared" / "data"
CASES = [(size, count) for size in (800, 8660, 100_000) for count in (6, 20, 54)] + [(1_000_000, 6)]
WINDOW_LIMIT = 100_000
PEER_LIMIT = 600_000
"""Sentences times categories. Above it, scikit-learn alone would take most of an hour."""
REAL = {
    "uk-manifestos": "uk-manifestos/coding.csv",
    "values-in-ml": "values-in-ml/coding.csv",
    "moralevents": "moralevents/coding.csv",
    "valueeval": "valueeval/training.csv",
}


def written(seconds):
    if seconds < 1:
        return f"{seconds * 1e3:.3g} ms"
    return f"{seconds:.3g} s"


def print_table(title, columns):
    """`columns` maps each heading to its cells by the row's name."""
    names = dict.fromkeys(name for cells in columns.values() for name in cells)
    print(f"\n### {title}\n\n| | {' | '.join(columns)} |\n|---|{'---:|' * len(columns)}")
    for name in names:
        print(f"| {name} | {' | '.join(cells.get(name, '') for cells in columns.values())} |", flush=True)


def transposed(columns):
    names = dict.fromkeys(name for cells in columns.values() for name in cells)
    return {
        name: {heading: cells[name] for heading, cells in columns.items() if name in cells} for name in names
    }


def api(table, with_peers=True):
    times, memory = probe("api", "together" if with_peers else "alone", table)
    cells = {"import": written(times["import"])}
    for step in "fit", "predict", "explain":
        cells[step] = written(ours := times[f"Ours {step}"])
        if with_peers:
            cells[step] += f" ({times[f'Peer {step}'] / ours:,.{0 if step == 'explain' else 1}f}×)"
    if not with_peers:
        return cells | {"peak MB": f"{memory:,.0f}"}
    jobs = {"peak MB": "our_memory", "peer's MB": "peers_memory"}
    return cells | {name: f"{probe('api', job, table)[1]:,.0f}" for name, job in jobs.items()}


def commands(table, size, _count):
    lvm, beside = Path(sys.executable).with_name("lvm"), table.with_name
    jobs = {
        "train": [table, "--out", beside("model.lvm")],
        "predict": [beside("model.lvm"), table, "--out", beside("codes.csv"), "--words", beside("words.csv")],
    }
    if size <= WINDOW_LIMIT:
        jobs |= {
            "evaluate": [table],
            "agreement": [table],
            "groups": [table, "--by", "group"],
            "search": ["govern* OR war", table, "--out", beside("hits.csv")],
            "convert": [table, "--out", beside("converted.qdpx")],
            "report": [table, "--out", beside("report.html")],
        }
    measured = {name: run(lvm, name, *arguments)[1:] for name, arguments in jobs.items()}
    return {name: f"{written(seconds)}, {memory:,.0f} MB" for name, (seconds, memory) in measured.items()}


def window(*probes):
    figures = {name: seconds for found, _ in probes for name, seconds in found.items()}
    pauses = {
        name.removeprefix("pause: "): figures.pop(name) for name in list(figures) if name.startswith("pause")
    }
    worst = max(pauses, key=pauses.get)
    cells = {name: written(seconds) for name, seconds in figures.items()}
    return cells | {"longest pause": f"{written(pauses[worst])} ({worst})", "peak MB": f"{probes[0][1]:,.0f}"}


def edits(table, _size, _count):
    return {name: written(seconds) for name, seconds in probe("edits", table)[0].items()}


def special(folder, paper_sized):
    jobs = {
        "The sampler, at 8,660 sentences": ("sampler", paper_sized),
        "Leave one document out, values-in-ml": ("leave_one_out", SHARED_DATA / REAL["values-in-ml"]),
        "lvm-context, uk-manifestos": ("context", SHARED_DATA / REAL["uk-manifestos"]),
        "Attributes, 22 speeches": ("attributes", SHARED_DATA / "speeches"),
        "A workbook": ("workbook", folder / "answers.xlsx"),
    }
    times, memories = {}, {}
    for title, job in jobs.items():
        figures, memory = probe("api", *job)
        for name, seconds in figures.items():
            times[f"{title}: {name}"], memories[f"{title}: {name}"] = written(seconds), f"{memory:,.0f}"
    return {"time": times, "peak MB": memories}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ["api", "special", "edits", "commands", "start", "window"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--cases", nargs="+", metavar="SENTENCESxCATEGORIES", help="such as 8660x6")
    options = parser.parse_args()
    cases = [tuple(map(int, case.split("x"))) for case in options.cases] if options.cases else CASES
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["LVM_HOME"] = str(folder / "home")

        def table(size, count):
            path = folder / f"{size}x{count}.csv"
            if not path.exists():
                probe("corpora", path, size, count)
            return path

        def each(measure, limit=None):
            return {
                f"{size:,} × {count}": measure(table(size, count), size, count)
                for size, count in cases
                if size <= (limit or size)
            }

        if "api" in options.parts:
            columns = {name: api(SHARED_DATA / path) for name, path in REAL.items()}
            print_table(
                "Python", transposed(columns | each(lambda path, n, k: api(path, n * k <= PEER_LIMIT)))
            )
        if "special" in options.parts:
            print_table("Single jobs", special(folder, table(8660, 6)))
        if "edits" in options.parts:
            print_table("Edits", each(edits, WINDOW_LIMIT))
        if "commands" in options.parts:
            print_table("Commands", transposed(each(commands)))
        if "start" in options.parts:
            # An empty cache makes numba compile again, as on the first start after installing.
            starts = {
                name: window(probe("window", "first_start", "", NUMBA_CACHE_DIR=str(folder / "numba")))
                for name in ("first start", "later")
            }
            print_table("Starting", starts)
        if "window" in options.parts:
            columns = each(
                lambda path, *_: window(probe("window", "study", path), probe("window", "reopen", path)),
                WINDOW_LIMIT,
            )
            print_table("The window", columns)


main()
