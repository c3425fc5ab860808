"""The keys of a scenario that give its constraints, its tableaux and the data listed with them."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from olsim.learners.options import Amount
from olsim.ot.con import Con, Notation
from olsim.ot.data import Datum
from olsim.ot.errors import OlsimError
from olsim.ot.gen import Gen, Listed
from olsim.ot.tableau import MAX_VIOLATIONS, Tableau, slashed
from olsim.ot.universe import Universe
from olsim.scenario.data import dataset_in
from olsim.scenario.section import Section

UNIVERSE_KEYS = (
    *("constraints", "tableaux", "data", "system", "inputs", "generator"),
    *("faithfulness", "fixed"),
)

Counted = list[tuple[Datum, float]]


def read_universe(top: Section) -> Universe:
    given = [key for key in ("constraints", "system", "data", "generator") if key in top]
    if len(given) != 1:
        raise top.error("give exactly one of: constraints, system, data, generator")
    if "tableaux" in top and given != ["constraints"]:
        raise top.error(f"a {given[0]} makes its own tableaux", "tableaux")
    if "inputs" in top and given != ["system"]:
        raise top.error("this goes with a [system]; listed tableaux have their own", "inputs")
    con, gen = _con_and_gen(top)
    con = replace(con, notation=top.get("notation", Notation, "plain"))
    return Universe(_fixed(top, _faithfulness(top, con)), gen)


def _con_and_gen(top: Section) -> tuple[Con, Gen]:
    if dataset := dataset_in(top):
        return dataset.con, Listed(dataset.tableaux)
    if "constraints" in top:
        with top.at("constraints"):
            con = Con.of(top.get("constraints", list[str]))
        return con, Listed(_tableaux(top, con))
    # Each kind of system is much code, which only a scenario that has one should wait for.
    if "system" in top and "segments" in top.section("system"):
        from olsim.scenario.segments import read_segments

        return read_segments(top)
    if "system" in top:
        from olsim.scenario.system import read_system

        return read_system(top)
    from olsim.ot.systems.metrical import metrical_universe

    top.get("generator", Literal["metrical"])
    metrical = metrical_universe()
    return metrical.con, metrical.gen


def read_ercs(top: Section, con: Con) -> Counted:
    dataset = dataset_in(top)
    if dataset and "ercs" not in top:
        return [(Datum.of_erc(erc), 1.0) for erc in dataset.ercs]
    section = top.section("ercs")
    data = []
    for label in section.table:
        with section.at(label):
            readings = list(map(con.parse_erc, section.strings(label)))
            if not readings:
                raise OlsimError("give an ERC, or a list of alternatives")
            data.append((Datum.of_ercs(label, readings, len(con)), 1.0))
    return data


def read_observed(top: Section, universe: Universe) -> Counted:
    if dataset := dataset_in(top):
        return dataset.heard()
    data = []
    for entry, tableau in zip(top.sections("tableaux"), universe.tableaux, strict=False):
        if "winner" in entry and "frequencies" in entry:
            raise entry.error("give either 'winner' or 'frequencies', not both", "winner")
        heard = entry.get("frequencies", dict[str, Amount], {})
        heard |= dict.fromkeys(entry.strings("winner"), 1.0)
        with entry.at("winner" if "winner" in entry else "frequencies"):
            found = [(Datum.of(tableau, form), frequency) for form, frequency in heard.items()]
        data += [(datum, frequency) for datum, frequency in found if frequency]
    return data


def _faithfulness(top: Section, con: Con) -> Con:
    if "faithfulness" not in top:
        return con
    mask = 0
    with top.at("faithfulness"):
        for text in top.strings("faithfulness"):
            if text in con.names:
                mask |= 1 << con.index(text)
            elif text.strip() not in ("", "none"):
                mask |= sum(con.parse_strata(text))
    return replace(con, faithfulness=mask)


def _fixed(top: Section, con: Con) -> Con:
    """Each is a text such as "A >> B >> C", or a list of strata."""
    rankings = top.get("fixed", str | list[str | list[list[str]]], [])
    with top.at("fixed"):
        for ranking in [rankings] if isinstance(rankings, str) else rankings:
            strata = (
                con.parse_strata(ranking) if isinstance(ranking, str) else map(con.mask, ranking)
            )
            before = con
            con = con.fixing(strata)
            if con == before:
                raise OlsimError(f"'{ranking}' ranks nothing; write it like 'A >> B'")
    return con


def _tableaux(top: Section, con: Con) -> tuple[Tableau, ...]:
    tableaux: dict[str, Tableau] = {}
    for entry in top.sections("tableaux"):
        entry.only("input", "candidates", "winner", "frequencies", "overt")
        input = entry.get("input", str)
        candidates = entry.section("candidates")
        if input in tableaux:
            raise entry.error(f"{slashed(input)} already has a tableau", "input")
        if not candidates.table:
            raise entry.error(f"{slashed(input)} has no candidates")
        marks = np.array([_violations(candidates, name, con) for name in candidates.table])
        if not 0 <= marks.min() <= marks.max() <= MAX_VIOLATIONS:
            raise candidates.error(f"violations must be between 0 and {MAX_VIOLATIONS:,}")
        overt = entry.section("overt").only(*candidates.table)
        heard = [overt.get(name, str, name) for name in candidates.table]
        tableaux[input] = Tableau(input, list(candidates.table), marks, heard)
    return tuple(tableaux.values())


def _violations(candidates: Section, name: str, con: Con) -> list[float]:
    """A count for each constraint in order, or a table of the counts that are not zero."""
    marks: Any = candidates.get(name, list[float] | dict[str, float])
    if isinstance(marks, dict):
        with candidates.at(name):
            con.mask(marks)
        return [marks.get(constraint, 0) for constraint in con.names]
    if len(marks) != len(con):
        raise candidates.error(f"{len(marks)} violations for {len(con)} constraints", name)
    return list(marks)
