"""Open a study together with its run, and keep a run in its study."""

import zipfile
from pathlib import Path

from lvm_core.errors import InputError
from lvm_core.progress import SILENT, Progress
from lvm_core.study.codebooks import ready_codebooks
from lvm_core.study.edits.codebook import adopt_codebook
from lvm_core.study.project import Project
from lvm_core.study.run import Run
from lvm_core.study.study import Study
from lvm_resources import RESOURCES

EXAMPLE_TABLE = RESOURCES / "example" / "testimonies.csv"
EXAMPLE_RUN = RESOURCES / "example" / "run.zip"
"""Trained beforehand, so that the example shows its highlights before anything has been compiled."""
_RUN, _LOADED_RUN = "run", "loaded run"
"""A loaded model's run is kept beside the trained one, so that there is a way back."""
_LOST_RUN = (
    "The model stored in this project could not be read. The documents and codes are whole. "
    "Train the model again, or open its file."
)


def store_run(study: Study, run: Run, progress: Progress = SILENT) -> Run:
    parts = run.to_parts()
    progress(1)  # The last chance to cancel: a run that is stored should also be shown.
    if run.revision is None:
        study.store(_LOADED_RUN, parts)
    else:
        study.store(_RUN, parts, run.revision)
        study.store(_LOADED_RUN, {})
    return run


def stored_run(study: Study, progress: Progress = SILENT) -> Run | None:
    """None also where it cannot be read, with a notice: a run can be made again, and the codes cannot."""
    try:
        parts = study.stored(_LOADED_RUN) or study.stored(_RUN)
        return Run.from_parts(parts).over(study.project.corpus.units, progress) if parts else None
    except InputError:
        study.notice = _LOST_RUN
        return None


def has_trained_run(study: Study) -> bool:
    """Whether one waits behind a loaded model's."""
    try:
        return bool(study.stored(_LOADED_RUN) and study.stored(_RUN))
    except InputError:
        return False


def back_to_trained_run(study: Study, progress: Progress = SILENT) -> Run | None:
    if not (parts := study.stored(_RUN)):
        raise InputError("Your model knew text that has left the project. Train it again.")
    run = Run.from_parts(parts).over(study.project.corpus.units, progress)
    progress(1)
    study.store(_LOADED_RUN, {})
    return run


def open_study(path: Path, progress: Progress = SILENT) -> tuple[Study, Run | None]:
    study = Study.open(path)
    try:
        return study, stored_run(study, progress)
    except BaseException:
        study.close()
        raise


def example_project() -> Project:
    from lvm_core.importing.corpus import read_corpus  # The readers would add to the window's start.

    project = Project(read_corpus([EXAMPLE_TABLE]).corpus)
    return adopt_codebook(ready_codebooks()["net-neutrality"].categories).change(project)


def open_example(progress: Progress = SILENT) -> tuple[Study, Run]:
    with zipfile.ZipFile(EXAMPLE_RUN) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    study = Study.new(example_project())
    study.store(_RUN, parts, study.project.revision)
    return study, Run.from_parts(parts)
