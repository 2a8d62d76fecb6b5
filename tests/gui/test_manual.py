import re
from pathlib import Path

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument

from lvm_core.cli.app import COMMANDS
from lvm_gui.dialogs.manual import FOLDER, Manual

PROJECT = Path(__file__).parents[2]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*/*.md"))]
GUIDE = [path for path in sorted(FOLDER.glob("*.md")) if path.name != "README.md"]


def text_of(path):
    return path.read_text(encoding="utf-8")


def links_of(path):
    return [link for link in re.findall(r"\]\((.+?)\)", text_of(path)) if "://" not in link]


def anchors_of(path):
    headings = re.findall(r"^#+ (.+)", text_of(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def menu_paths(menu, above=()):
    for action in menu.actions():
        path = (*above, action.text().replace("&", "").rstrip("…"))
        yield " > ".join(path)
        if action.menu():
            yield from menu_paths(action.menu(), path)


@pytest.fixture
def manual(window, settle):
    window.workspace.requested.emit("manual")
    settle()
    return window.findChild(Manual)


def test_help_opens_on_the_tutorial_and_shows_the_whole_guide_with_its_pictures(manual):
    assert manual.page.toPlainText().startswith("A ten-minute tutorial")
    titles = [manual.contents.item(row).text() for row in range(manual.contents.count())]
    assert sorted(f"# {title}" for title in titles) == sorted(text_of(path).split("\n")[0] for path in GUIDE)
    pictures = {link for path in GUIDE for link in links_of(path) if link.endswith(".png")}
    assert pictures == {f"images/{path.name}" for path in (FOLDER / "images").iterdir()}
    for name in pictures:
        picture = manual.page.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(name))
        assert 0 < picture.deviceIndependentSize().width() <= manual.page.viewport().width()


def test_a_link_leads_to_its_page_and_heading(manual):
    manual.page.anchorClicked.emit(QUrl("checking.md#read-the-errors"))
    top = manual.page.cursorForPosition(manual.page.viewport().rect().topLeft())
    assert top.block().text() == "Read the errors"


def test_the_guide_links_to_nothing_that_help_lacks():
    assert not [link for path in GUIDE for link in links_of(path) if link.startswith("..")]


def test_every_link_resolves():
    broken = []
    for page in PAGES:
        for link in links_of(page):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {link}")
    assert not broken


def test_every_page_is_in_an_index():
    indexes = PROJECT / "README.md", FOLDER / "README.md"
    listed = {(index.parent / link).resolve() for index in indexes for link in links_of(index)}
    assert not {page.resolve() for page in PAGES[1:]} - listed


def test_the_menus_have_every_entry_that_the_manual_names(window):
    menus = "|".join(action.text().replace("&", "") for action in window.menuBar().actions())
    text = " ".join(word for page in PAGES for word in text_of(page).split())
    named = set(re.findall(rf"\*((?:{menus}) > [^*]+)\*", text))
    assert "File > Export > All the codes" in named
    assert not named - set(menu_paths(window.menuBar()))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_has_every_option(lvm, command):
    reference = "".join(
        text_of(PROJECT / "docs/reference" / name) for name in ("commands.md", "file-formats.md")
    )
    options = set(re.findall(r"^  (--[\w-]+)", lvm(command, "--help")[1], re.MULTILINE))
    assert f"## `lvm {command} " in reference
    assert len(options) > 1
    assert not options - set(re.findall(r"--[\w-]+", reference))
