"""Leave a speaker, such as the interviewer, out of coding and shares."""

from collections.abc import Sequence

from lvm_core.corpus.building.builder import CorpusBuilder
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.cutting import SPEAKER, values_of
from lvm_core.errors import InputError
from lvm_core.formats.documents.speakers import is_interviewer
from lvm_core.formats.summary import Summary
from lvm_core.importing.documents import likely_interviewers
from lvm_core.importing.sources import Sources
from lvm_core.wording import listed


def interviewers(sources: Sources) -> list[str]:
    """Those whom the import offers to leave out."""
    named = [name for table in sources.tables if (column := table.find(SPEAKER)) for name in column.values]
    return list(dict.fromkeys([*likely_interviewers(sources.documents), *filter(is_interviewer, named)]))


def leave_out_speakers(names: Sequence[str], builder: CorpusBuilder, summary: Summary) -> None:
    speakers = values_of(builder.variables, SPEAKER) or ()
    for name in names:
        spellings = {own for own in {*speakers} if name_key(own) == name_key(name)}
        if not spellings:
            known = listed([*filter(None, dict.fromkeys(speakers))], 12) or "none"
            raise InputError(f"There is no speaker called “{name}”. The speakers are: {known}.")
        builder.left_out.update(row for row, own in enumerate(speakers) if own in spellings)
        summary.remarks.append(f"What “{name}” says stays in view, and out of coding and shares.")
