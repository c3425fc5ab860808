"""Reading Praat's text files, long or short: an OTGrammar, and what its learner hears."""

import re
from array import array
from collections import Counter
from dataclasses import replace
from math import isfinite
from typing import get_args
from unicodedata import normalize

import numpy as np

from olsim.formats.assemble import Entry, assemble, constraints, located
from olsim.formats.cells import violations
from olsim.formats.trigraphs import readable
from olsim.ot.dataset import Dataset
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.grammars.strategies import Strategy
from olsim.ot.tableau import slashed

ARROW = r"\->"
"""Praat's trigraph for the arrow in a candidate such as `[L1 L] \\-> /(L1) L/`."""

STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)
HEARD = ("PairDistribution", "Distributions", "Strings")
"""The kinds of file that say what is heard."""

_FILE_TYPE = re.compile(r'^\s*(?:File type\s*=\s*)?"ooTextFile[^"]*"', re.M)
# As in Praat, a word is a label and is skipped unless it starts like a number, string or <choice>.
_VALUE = re.compile(
    r'(?:\s++|!.*+|[^\s"<\d+-]\S*+)*+'
    r'(?:"(?P<string>(?:[^"]++|"")*+)"|<(?P<choice>\w+)>|(?P<number>[^\s!]+))'
)
_UNQUOTED_CLASS = re.compile(r"\s*(?:Object class\s*=\s*)?([A-Z]\w+(?: \d)?)[ \t]*$", re.M)
_PLAIN_COUNTS = re.compile(r"(?:[ \t]++[0-9]{1,5}+(?!\S))*+")
_MORE_FIELDS = re.compile(r'[ \t]++(?!!|pairs?\b|(?:"(?:[^"\n]|"")*+"[ \t]+){2}[\d.])\S.*')
"""The rest of a line, unless it is a comment or the next pair."""


class Scanner:
    """The values of a Praat text file, in order."""

    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self.name = name
        file_type = _FILE_TYPE.search(text)
        self.position = file_type.end() if file_type else 0
        self.kind, _, self.version = self._class().partition(" ")

    def _class(self) -> str:
        """Files that are typed, or written by other programs, may leave its quotes out."""
        unquoted = _UNQUOTED_CLASS.match(self.text, self.position)
        if not unquoted:
            return self.string("the object's class")
        self.position = unquoted.end()
        return unquoted[1]

    def fail(self, cause: str) -> OlsimError:
        line = self.text.count("\n", 0, self.position) + 1
        return OlsimError(f"{self.name}, line {line}: {cause}")

    def take(self, kind: str, what: str) -> str:
        match = _VALUE.match(self.text, self.position)
        if not match:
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
            if isfinite(float(word)):
                return float(word)
        except ValueError:
            pass
        raise self.fail(f"expected {what}, but found '{word}'")

    def whole(self, what: str, least: int, most: int = 10**9) -> int:
        value = self.real(what)
        if not (value.is_integer() and least <= value <= most):
            raise self.fail(f"{what} cannot be {value:g}")
        return int(value)

    def counts(self, size: int, what: str) -> list[float]:
        plain = _PLAIN_COUNTS.match(self.text, self.position)
        words = plain[0].split() if plain else []
        if plain and len(words) == size:
            self.position = plain.end()
            return list(map(float, words))
        try:
            return [violations(self.take("number", what)) for _ in range(size)]
        except ValueError as error:
            raise self.fail(str(error)) from error

    def skip_fields(self) -> bool:
        """Pass over any more fields on this line, and say whether there were any."""
        fields = _MORE_FIELDS.match(self.text, self.position)
        if fields:
            self.position = fields.end()
        return bool(fields)

    def finish(self, what: str) -> None:
        match = _VALUE.match(self.text, self.position)
        if match:
            self.position = match.end()
            raise self.fail(f"there is more here than the number of {what} allows; correct it")


def is_praat(text: str) -> bool:
    return bool(_FILE_TYPE.search(text, 0, 1000))


def read_grammar(scanner: Scanner) -> Dataset:
    """Tableaux and a grammar. Praat keeps what is heard in another file."""
    if scanner.kind != "OTGrammar" or scanner.version not in ("", "0", "1", "2"):
        kind = f"{scanner.kind} {scanner.version}".strip()
        raise scanner.fail(f"this is a Praat {kind}; olsim reads an OTGrammar, up to version 2")
    grammar = _grammar(scanner, int(scanner.version or 0))
    width = len(grammar.con)
    groups = []
    marks = array("d")
    for _ in range(scanner.whole("the number of tableaus", 1)):
        input = scanner.string("an input")
        entries = []
        for _ in range(scanner.whole(f"the number of candidates of {slashed(input)}", 1)):
            name = scanner.string(f"a candidate of {slashed(input)}")
            entries.append(Entry(len(marks) // width, name, overt_part(name)))
            marks.extend(scanner.counts(width, f"{width} violation counts for {name}"))
        groups.append((input, entries))
    scanner.finish("tableaus")
    matrix = np.frombuffer(marks, np.float64).reshape(-1, width)
    notes = []
    if matrix.min() < 0:
        matrix = matrix - matrix.min(axis=0).clip(max=0)
        notes.append(
            f"{scanner.name}: a constraint with negative violations had the same number added to "
            "all of them, which changes no output."
        )
    listed = assemble(grammar.con, groups, matrix, scanner.name)
    return replace(
        grammar, tableaux=listed.tableaux, observed=listed.observed, notes=(*notes, *listed.notes)
    )


def _grammar(scanner: Scanner, version: int) -> Dataset:
    """All that comes before the tableaux. Older versions of the format have fewer fields."""
    strategy = _strategy(scanner) if version >= 1 else "OptimalityTheory"
    leak = scanner.real("the leak") if version >= 2 else 0.0
    names = []
    values = []
    plasticities = {}
    for _ in range(scanner.whole("the number of constraints", 1)):
        name = scanner.string("a constraint's name")
        names.append(name)
        values.append(scanner.real(f"the ranking value of {name}"))
        scanner.real(f"the disharmony of {name}")
        plasticity = scanner.real(f"the plasticity of {name}") if version >= 2 else 1
        if plasticity != 1:
            plasticities[name] = plasticity
    with located(scanner.name):
        con = constraints(names, [readable(name) for name in names])
    for _ in range(scanner.whole("the number of fixed rankings", 0)):
        pair = [scanner.whole("a constraint's number", 1, len(con)) for _ in range(2)]
        with located(scanner.name):
            con = con.fixing(1 << number - 1 for number in pair)
    return Dataset(
        replace(con, notation="praat"),
        values=tuple(values),
        strategy=strategy,
        plasticities=plasticities,
        leak=leak,
    )


def _strategy(scanner: Scanner) -> Strategy:
    name = scanner.take("choice", "a decision strategy such as <OptimalityTheory>")
    for strategy in STRATEGIES:
        if name.casefold() == strategy.casefold():
            return strategy
    raise scanner.fail(unknown("decision strategy", name, STRATEGIES))


def overt_part(candidate: str) -> str:
    overt, *hidden = re.split(r"\\->|\s→\s", candidate, maxsplit=1)
    return overt.strip() if hidden and overt.strip() else candidate


def read_heard(scanner: Scanner, dataset: Dataset) -> Dataset:
    """The dataset with what a PairDistribution, Distributions or Strings says is heard."""
    if scanner.kind not in HEARD:
        raise scanner.fail(f"this is a Praat {scanner.kind}, not a {' or '.join(HEARD)}")
    if scanner.kind == "PairDistribution":
        return _with_pairs(scanner, dataset)
    counts = _strings(scanner) if scanner.kind == "Strings" else _distribution(scanner)
    scanner.finish("forms")
    with located(scanner.name):
        return _with_overt_forms(counts, dataset)


def _with_pairs(scanner: Scanner, dataset: Dataset) -> Dataset:
    inputs = {_composed(tableau.input): t for t, tableau in enumerate(dataset.tableaux)}
    forms = [
        {_composed(form): form for form in (*tableau.candidates, *tableau.overt)}
        for tableau in dataset.tableaux
    ]
    observed: list[dict[str, float]] = [{} for _ in dataset.tableaux]
    notes = []
    for _ in range(scanner.whole("the number of pairs", 0)):
        input = _composed(scanner.string("an input"))
        output = _composed(scanner.string("an output"))
        weight = _weight(scanner, f"{slashed(input)} → {output}")
        if scanner.skip_fields():  # the Hidden Structure Suite puts morphemes there
            notes = [f"{scanner.name}: the fields after each pair's weight were ignored."]
        if not weight:
            continue
        if input not in inputs:
            raise scanner.fail(unknown("input", input, inputs))
        known = forms[inputs[input]]
        if output not in known:
            raise scanner.fail(unknown(f"candidate of {slashed(input)}", output, known))
        heard = observed[inputs[input]]
        heard[known[output]] = heard.get(known[output], 0) + weight
    scanner.finish("pairs")
    return replace(dataset, observed=tuple(observed), notes=(*dataset.notes, *notes))


def _strings(scanner: Scanner) -> dict[str, float]:
    size = scanner.whole("the number of strings", 0)
    counts = Counter(scanner.string("an overt form") for _ in range(size))
    return {form: float(count) for form, count in counts.items()}


def _distribution(scanner: Scanner) -> dict[str, float]:
    if scanner.whole("the number of columns", 1) > 1:
        raise scanner.fail("each column is a language; in Praat, extract the one that is heard")
    scanner.string("the column's label")
    counts: dict[str, float] = {}
    for _ in range(scanner.whole("the number of rows", 0)):
        form = scanner.string("an overt form")
        counts[form] = counts.get(form, 0) + _weight(scanner, form)
    return counts


def _with_overt_forms(counts: dict[str, float], dataset: Dataset) -> Dataset:
    """Each form goes to the one tableau that has it."""
    observed: list[dict[str, float]] = [{} for _ in dataset.tableaux]
    homes: dict[str, list[tuple[int, str]]] = {}
    for t, tableau in enumerate(dataset.tableaux):
        for form in tableau.parses:
            homes.setdefault(_composed(form), []).append((t, form))
    for given, count in counts.items():
        if not count:
            continue
        if _composed(given) not in homes:
            raise OlsimError(unknown("overt form", given, homes))
        (t, form), *others = homes[_composed(given)]
        if others:
            raise OlsimError(f"several inputs have the form {form}; give a PairDistribution")
        observed[t][form] = observed[t].get(form, 0) + count
    return replace(dataset, observed=tuple(observed))


def _weight(scanner: Scanner, of: str) -> float:
    weight = scanner.real(f"the weight of {of}")
    if weight < 0:
        raise scanner.fail(f"the weight of {of} is negative")
    return weight


def _composed(text: str) -> str:
    return normalize("NFC", text)
