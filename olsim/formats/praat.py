"""Reading Praat's OTGrammar and PairDistribution text files, long or short."""

import re
from array import array
from dataclasses import replace
from math import isfinite
from unicodedata import normalize

import numpy as np

from olsim.formats.assemble import Entry, assemble, constraints, located
from olsim.formats.cells import violations
from olsim.ot.con import Con
from olsim.ot.dataset import Dataset
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.tableau import slashed

ARROW = r"\->"
"""Praat's trigraph for the arrow in a candidate such as `[L1 L] \\-> /(L1) L/`."""

_FILE_TYPE = re.compile(r'^\s*(?:File type\s*=\s*)?"ooTextFile[^"]*"', re.M)
# As in Praat, a word is a label and is skipped unless it starts like a number, string or <choice>.
_VALUE = re.compile(
    r'(?:\s++|!.*+|[^\s"<\d+-]\S*+)*+'
    r'(?:"(?P<string>(?:[^"]++|"")*+)"|<(?P<choice>\w+)>|(?P<number>[^\s!]+))'
)
_PLAIN_COUNTS = re.compile(r"(?:[ \t]++[0-9]{1,5}+(?!\S))*+")


class Scanner:
    """The values of a Praat text file, in order."""

    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name
        self.position = match.end() if (match := _FILE_TYPE.search(text)) else 0
        self.kind, _, self.version = self.string("the object's class").partition(" ")

    def fail(self, cause: str) -> OlsimError:
        line = self.text.count("\n", 0, self.position) + 1
        return OlsimError(f"{self.name}, line {line}: {cause}")

    def take(self, kind: str, what: str) -> str:
        if not (match := _VALUE.match(self.text, self.position)):
            raise self.fail(f"the file ends where {what} should be")
        self.position = match.end()
        if match.lastgroup != kind:
            raise self.fail(f"expected {what}, but found '{match[match.lastgroup or 0][:40]}'")
        return match[kind]

    def string(self, what: str) -> str:
        return self.take("string", f"{what} in quotes").replace('""', '"').strip()

    def real(self, what: str) -> float:
        word = self.take("number", what)
        try:
            if isfinite(value := float(word)):
                return value
        except ValueError:
            pass
        raise self.fail(f"expected {what}, but found '{word}'")

    def whole(self, what: str, least: int, most: int = 10**9) -> int:
        value = self.real(what)
        if not (value.is_integer() and least <= value <= most):
            raise self.fail(f"{what} cannot be {value:g}")
        return int(value)

    def counts(self, size: int, what: str) -> list[int]:
        plain = _PLAIN_COUNTS.match(self.text, self.position)
        if plain and len(words := plain[0].split()) == size:
            self.position = plain.end()
            return list(map(int, words))
        try:
            return [violations(self.take("number", what)) for _ in range(size)]
        except ValueError as error:
            raise self.fail(str(error)) from error

    def finish(self, what: str) -> None:
        match = _VALUE.match(self.text, self.position)
        if match:
            self.position = match.end()
            raise self.fail(f"there is more here than the number of {what} allows; correct it")


def is_praat(text: str) -> bool:
    return bool(_FILE_TYPE.search(text, 0, 1000))


def read_grammar(scanner: Scanner) -> Dataset:
    """Tableaux and ranking values. Praat keeps what is heard in a PairDistribution."""
    if scanner.kind != "OTGrammar" or scanner.version not in ("", "0", "1", "2"):
        kind = f"{scanner.kind} {scanner.version}".strip()
        raise scanner.fail(f"this is a Praat {kind}; olsim reads an OTGrammar, up to version 2")
    version, notes = int(scanner.version or 0), []
    if version >= 1:
        strategy = scanner.take("choice", "a decision strategy such as <OptimalityTheory>")
        if strategy != "OptimalityTheory":
            notes.append(f"{scanner.name}: its strategy is {strategy}; it was read as plain OT.")
    if version >= 2:
        scanner.real("the leak")
    con, values = _constraints(scanner, version)
    groups, marks = [], array("i")
    for _ in range(scanner.whole("the number of tableaus", 1)):
        input, entries = scanner.string("an input"), []
        for _ in range(scanner.whole(f"the number of candidates of {slashed(input)}", 1)):
            name = scanner.string(f"a candidate of {slashed(input)}")
            entries.append(Entry(len(marks) // len(con), name, overt_part(name)))
            marks.extend(scanner.counts(len(con), f"{len(con)} violation counts for {name}"))
        groups.append((input, entries))
    scanner.finish("tableaus")
    matrix = np.frombuffer(marks, np.int32).reshape(-1, len(con))
    dataset = assemble(con, groups, matrix, scanner.name)
    return replace(dataset, values=values, notes=(*notes, *dataset.notes))


def _constraints(scanner: Scanner, version: int) -> tuple[Con, tuple[float, ...]]:
    names, values = [], []
    for _ in range(scanner.whole("the number of constraints", 1)):
        names.append(name := scanner.string("a constraint's name"))
        values.append(scanner.real(f"the ranking value of {name}"))
        scanner.real(f"the disharmony of {name}")
        if version >= 2:
            scanner.real(f"the plasticity of {name}")
    with located(scanner.name):
        con = constraints(names)
    for _ in range(scanner.whole("the number of fixed rankings", 0)):
        pair = [scanner.whole("a constraint's number", 1, len(con)) for _ in range(2)]
        with located(scanner.name):
            con = con.fixing(1 << number - 1 for number in pair)
    return con, tuple(values)


def overt_part(candidate: str) -> str:
    overt, *hidden = re.split(r"\\->|\s→\s", candidate, maxsplit=1)
    return overt.strip() if hidden and overt.strip() else candidate


def read_distribution(scanner: Scanner, dataset: Dataset) -> Dataset:
    """The dataset with a PairDistribution's pairs as what is heard."""
    if scanner.kind != "PairDistribution":
        raise scanner.fail(f"this is a Praat {scanner.kind}, not a PairDistribution")
    inputs = {normalize("NFC", tableau.input): t for t, tableau in enumerate(dataset.tableaux)}
    forms = [
        {normalize("NFC", form): form for form in (*tableau.candidates, *tableau.overt)}
        for tableau in dataset.tableaux
    ]
    observed: list[dict[str, float]] = [{} for _ in dataset.tableaux]
    for _ in range(scanner.whole("the number of pairs", 0)):
        input, output = (
            normalize("NFC", scanner.string(what)) for what in ("an input", "an output")
        )
        if (weight := scanner.real(f"the weight of {slashed(input)} → {output}")) < 0:
            raise scanner.fail(f"the weight of {slashed(input)} → {output} is negative")
        if not weight:
            continue
        if (t := inputs.get(input)) is None:
            raise scanner.fail(unknown("input", input, inputs))
        if (form := forms[t].get(output)) is None:
            raise scanner.fail(unknown(f"candidate of {slashed(input)}", output, forms[t]))
        observed[t][form] = observed[t].get(form, 0) + weight
    scanner.finish("pairs")
    return replace(dataset, observed=tuple(observed))
