"""From the files that the user chose to the open project."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from lvm_core.corpus.corpus import Corpus
from lvm_core.importing import valueeval
from lvm_core.models.settings import ModelSettings
from lvm_core.study.edits.documents import with_import
from lvm_core.study.project import Project
from lvm_core.study.study import Study
from lvm_core.wording import counted
from lvm_gui.dialogs.importing.dialog import ImportDialog
from lvm_gui.dialogs.messages import confirm
from lvm_gui.workspace import Workspace

_ADDED = "Added to the project. Undo takes it back."
_PUBLIC_CORPUS = (
    f"ValueEval has {sum(valueeval.PARTS.values()):,} short arguments, which its makers had coded for "
    f"{valueeval.CATEGORY_COUNT} of Schwartz’s values. It is a download of about 2 MB from Zenodo, and "
    f"opens as a new project.\n\n{valueeval.CREDIT}"
)


def start_import(
    parent: QWidget, workspace: Workspace, paths: Sequence[Path], add: bool | None = None
) -> None:
    """`add` is whether to add to the open project. Unless it is true, the dialog proposes a new one."""
    corpus = workspace.corpus
    has_project = bool(len(corpus) or corpus.categories or workspace.run)

    def finish(imported: Corpus, adding: bool) -> None:
        if adding:
            workspace.apply_large(with_import(corpus, imported), lambda: workspace.noticed.emit(_ADDED))
        else:
            _open_new(workspace, imported)

    ImportDialog(parent, workspace.tasks, paths, corpus if has_project else None, bool(add), finish).open()


def start_public_corpus(parent: QWidget, workspace: Workspace) -> None:
    if confirm(parent, _PUBLIC_CORPUS, "Download"):
        workspace.tasks.start(
            lambda progress: valueeval.fetch_valueeval(progress, valueeval.ADDRESS),
            lambda imported: _open_new(workspace, imported.corpus),
            title="Downloading ValueEval",
            key="import",
        )


def _open_new(workspace: Workspace, corpus: Corpus) -> None:
    def show(study: Study) -> None:
        workspace.open(study)
        documents = counted(len(corpus.units.documents), "document")
        units = counted(len(corpus), corpus.unit_name)
        workspace.noticed.emit(f"Imported {' in '.join(dict.fromkeys([units, documents]))}.")

    workspace.tasks.start(
        lambda _: Study.new(Project(corpus, ModelSettings(language=corpus.language))),
        show,
        title="Making the project",
        essential=True,
        key="import",
        dropped=lambda study: study.close(discard=True),
    )
