from pathlib import Path

import pytest
import xlsxwriter

from lvm_core.corpus.corpus import Corpus
from lvm_core.importing.corpus import read_corpus
from lvm_core.importing.options import ImportOptions


@pytest.fixture
def save(tmp_path):
    """Call it with a name and text, bytes, or a workbook as {sheet: rows}."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            with xlsxwriter.Workbook(path) as workbook:
                for title, rows in content.items():
                    sheet = workbook.add_worksheet(title)
                    for number, row in enumerate(rows):
                        sheet.write_row(number, 0, row)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(save):
    """Call it with the content of table.csv, or with paths, and any import options."""

    def imported(*inputs, known=None, **options):
        paths = [save("table.csv", given) if isinstance(given, str | bytes) else given for given in inputs]
        return read_corpus(paths, ImportOptions(**options), known=Corpus() if known is None else known)

    return imported


@pytest.fixture(scope="session")
def codes():
    """Call it with a corpus for {coder: {category: a 1, 0 or . for each sentence}}."""

    def spelled(corpus, layer="blind"):
        return {
            coder: {
                category.name: "".join("01."[code] for code in getattr(coding, layer)[:, column])
                for column, category in enumerate(corpus.categories)
            }
            for coder, coding in corpus.codings.items()
        }

    return spelled


@pytest.fixture(scope="session")
def case():
    """Call it with the name of a model-written file that imitates what researchers bring."""
    return (Path(__file__).parent / "cases").joinpath


@pytest.fixture(scope="session")
def marked():
    """Call it with a corpus for each passage's (coder, category, text), sorted."""

    def listed(corpus):
        names = {category.id: category.name for category in corpus.categories}
        return sorted(
            (coder, names[own.category], corpus.units.documents[own.document].text[own.start : own.end])
            for coder in corpus.codings
            for own in corpus.passages(coder)
        )

    return listed
