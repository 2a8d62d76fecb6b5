"""Edits of the variables."""

import math
import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.study.edits.codebook import RESERVED
from lvm_core.study.edits.edit import edit
from lvm_core.study.project import Project
from lvm_core.study.rows import with_rows


@edit("Edit variable")
def set_values(project: Project, name: str, by_document: Mapping[int, str]) -> Project:
    """Give whole documents a value; a blank removes it. A name that is new makes a new variable."""
    corpus, owners = project.corpus, project.corpus.units.parts.document_of
    name = next((own for own in corpus.variables if name_key(own) == name_key(name)), None) or _free(
        corpus, name
    )
    parts = np.flatnonzero(np.isin(owners, [*by_document]))
    changed = corpus.with_values(
        name, parts, [by_document[owner].strip() for owner in owners[parts].tolist()]
    )
    return project if changed.part_variables == corpus.part_variables else with_rows(project, changed)


@edit("Rename variable")
def rename_variable(project: Project, name: str, new_name: str) -> Project:
    corpus, new_name = project.corpus, _free(project.corpus, new_name, name)
    variables = {new_name if own == name else own: values for own, values in corpus.part_variables.items()}
    project = replace(project, fold_variable=new_name) if project.fold_variable == name else project
    return with_rows(project, corpus.with_variables(variables))


@edit("Delete variable")
def delete_variable(project: Project, name: str) -> Project:
    variables = {own: values for own, values in project.corpus.part_variables.items() if own != name}
    project = replace(project, fold_variable=None) if project.fold_variable == name else project
    return with_rows(project, project.corpus.with_variables(variables))


@edit("Take variables from file names")
def from_names(project: Project, variables: Sequence[str], separator: str = "_") -> Project:
    """See `fields_in_name`. A field whose variable has no name is passed over."""
    names = [document.name for document in project.corpus.units.documents]
    found = [fields_in_name(name, variables, separator) for name in names]
    for number, variable in enumerate(variables):
        if variable.strip():
            values = {document: own[number] for document, own in enumerate(found) if own}
            project = set_values(variable, values).change(project)
    return project


def fields_in_name(name: str, variables: Sequence[str], separator: str = "_") -> list[str]:
    """A value for each variable, or none if the name has too few fields.

    People's names differ in length, so spare fields go to the middle variable: "2010_barack_obama_d" and
    "2001_george_w_bush_r" both give a year, a president and a party.
    """
    fields = re.split(re.escape(separator), name.rpartition("/")[2]) if separator else [name]
    spare, middle = len(fields) - len(variables), len(variables) // 2
    if spare < 0 or not variables:
        return []
    return [*fields[:middle], " ".join(fields[middle : middle + spare + 1]), *fields[middle + spare + 1 :]]


@edit("Band variable")
def band(project: Project, name: str, new_name: str, edges: Sequence[float]) -> Project:
    """A new variable. Each edge is the lowest number of a band, and what is no number stays missing."""
    corpus, edges = project.corpus, sorted({*edges})
    numbers = {
        value: number for value in {*corpus.part_variables[name]} if (number := number_in(value)) is not None
    }
    if not numbers or not edges:
        raise InputError(
            "Say where the bands begin, as in 30, 45, 60." if numbers else f"“{name}” has no numbers."
        )
    labels = band_labels(edges, all(float(number).is_integer() for number in (*numbers.values(), *edges)))
    bands = {value: labels[bisect_right(edges, number)] for value, number in numbers.items()}
    values = [bands.get(value, "") for value in corpus.part_variables[name]]
    return with_rows(
        project, corpus.with_variables({**corpus.part_variables, _free(corpus, new_name): values})
    )


def band_labels(edges: Sequence[float], whole: bool) -> list[str]:
    inner = (
        f"{a:.10g} to {b - 1:.10g}" if whole else f"{a:.10g} to under {b:.10g}" for a, b in pairwise(edges)
    )
    return [f"under {edges[0]:.10g}", *inner, f"{edges[-1]:.10g} and over"]


def number_in(value: str) -> float | None:
    """A comma is the decimal mark, unless it sets off thousands."""
    plain = value.replace(",", "" if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", value) else ".")
    try:
        number = float(plain)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _free(corpus: Corpus, name: str, own: str | None = None) -> str:
    key, taken = (
        name_key(name),
        [*(c.name for c in corpus.categories), *(v for v in corpus.variables if v != own)],
    )
    if not key:
        raise InputError("A variable needs a name.")
    if RESERVED.fullmatch(key) or key in map(name_key, taken):
        raise InputError(f"“{name.strip()}” names another column of the coded table. Choose another name.")
    return " ".join(name.split())
