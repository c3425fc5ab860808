"""The [[speakers]] of a scenario."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from olsim.ot.data import Datum, Word
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.readings import BareErc
from olsim.ot.systems.segments.symbols import EMPTY
from olsim.ot.systems.system import shape_of
from olsim.ot.universe import Winners
from olsim.scenario.condition import Community, Speaker
from olsim.scenario.held_out import read_items
from olsim.scenario.languages import Corpus, Languages, Says
from olsim.scenario.paradigm import slips_of
from olsim.scenario.section import Amount, Positive, Probability, Section

SPEAKER_KEYS = ("forms", "frequencies", "opening", "rate", "onset", "noise", "says")
"""Keys that the top of a scenario may also have, as defaults for all its speakers."""


def read_community(top: Section, languages: Languages, *, lexical: bool) -> Community:
    data: dict[str, Datum] = {}
    numbers: dict[str, int] = {}

    def number(datum: Datum) -> int:
        data.setdefault(datum.label, datum)
        return numbers.setdefault(datum.label, len(numbers))

    speakers: list[Speaker] = []
    openings: list[Section] = []
    known: list[Datum] = []
    targets: set[Winners | None] = set()
    entries = [
        s.only("name", "target", "language", *SPEAKER_KEYS) for s in top.sections("speakers")
    ]
    corpora = [_corpus(entry, top, languages, lexical=lexical) for entry in entries or [top]]
    test = read_items(top, languages.universe, (said for corpus in corpora for said in corpus.data))
    held_out = {item.input for item in test}
    for entry, corpus in zip(entries or [top], corpora, strict=True):

        def owner(*keys: str, entry: Section = entry) -> Section:
            return _owner(entry, top, *keys)

        def get(key: str, kind: Any, default: object) -> Any:
            return owner(key).get(key, kind, default)

        name = entry.get("name", str, f"speaker {len(speakers) + 1}")
        if any(speaker.name == name for speaker in speakers):
            raise entry.error(f"two speakers are named '{name}'", "name")
        targets.add(corpus.target)
        weights = dict(corpus.data)
        index = _Index(list(weights))
        with owner("forms").at("forms"):
            forms = index.find(get("forms", list[str], [])) or list(weights)
        with owner("frequencies").at("frequencies"):
            given = get("frequencies", list[Amount] | dict[str, Amount], {})
            frequencies = _frequencies(given, forms, weights, index)
        said = [(datum, f) for datum, f in zip(forms, frequencies, strict=True) if f]
        if said and all(datum.input in held_out for datum, _ in said):
            raise top.error("it holds out all the data, so there is nothing to hear", "test")
        said = [(datum, f) for datum, f in said if datum.input not in held_out]
        if not said:
            raise entry.error(
                "there are no data to hear: mark each tableau's winner, or give ERCs, "
                "overt forms, words, a target ranking or a language"
            )
        openings.append(owner("opening"))
        known += weights
        speakers.append(
            Speaker(
                name,
                forms=tuple(number(datum) for datum, _ in said),
                frequencies=tuple(frequency for _, frequency in said),
                rate=get("rate", Positive, 1.0),
                onset=get("onset", Amount, 0.0),
                noise=get("noise", Probability, 0.0),
            )
        )

    meant = list(data.values())
    noisy = {form for speaker in speakers if speaker.noise for form in speaker.forms}
    slips = []
    for i, datum in enumerate(meant):
        possible = _slips(datum, languages) if i in noisy else ()
        slips.append(tuple(number(s) for s in possible if s.input not in held_out) or (i,))
    for i, section in enumerate(openings):
        if names := section.get("opening", list[str], []):
            # An opening may hold any speaker's forms, and slips too, to replay a noisy history.
            index = _Index(known)
            if not index.names.keys() >= set(names):
                slipped = [slip for datum in meant for slip in _slips(datum, languages)]
                index.names = {slip.label: [slip] for slip in slipped} | index.names
            with section.at("opening"):
                opening = index.find(names)
                if tested := [datum.label for datum in opening if datum.input in held_out]:
                    raise OlsimError(f"{tested[0]} is under 'test', so it is never heard")
                speakers[i] = replace(speakers[i], opening=tuple(map(number, opening)))
    target = targets.pop() if len(targets) == 1 else None
    heard = tuple(data.values())
    return Community(languages.universe, tuple(speakers), heard, tuple(slips), target, test)


def _owner(entry: Section, top: Section, *keys: str) -> Section:
    """A speaker's own table if it has one of these keys, or else the scenario's."""
    return entry if any(key in entry for key in keys) else top


def _corpus(entry: Section, top: Section, languages: Languages, *, lexical: bool) -> Corpus:
    says = _owner(entry, top, "says").get("says", Says, None)
    return languages.corpus(_owner(entry, top, "target", "language"), says, lexical=lexical)


class _Index:
    """Finds data by label, or else by input, output or morphemes."""

    def __init__(self, data: list[Datum]) -> None:
        self.names: dict[str, list[Datum]] = {}
        by_input: dict[str, list[Datum]] = {}
        for datum in data:
            if datum.output is not None:
                self.names.setdefault(datum.output, []).append(datum)
            if not datum.word:
                by_input.setdefault(datum.readings[0].input, []).append(datum)
            elif datum.input is not None and datum.input != datum.output:
                self.names.setdefault(datum.input, []).append(datum)
        self.names |= by_input | {datum.label: [datum] for datum in data}

    def find(self, names: list[str]) -> list[Datum]:
        found = []
        for name in names:
            if not (data := self.names.get(name) or self.names.get(name.replace("->", "→"))):
                raise OlsimError(unknown("form", name, self.names))
            found += data
        return found


def _frequencies(
    given: list[float] | dict[str, float],
    forms: list[Datum],
    weights: dict[Datum, float],
    index: _Index,
) -> list[float]:
    if isinstance(given, dict):
        weights = weights | {datum: f for name, f in given.items() for datum in index.find([name])}
        return [weights[datum] for datum in forms]
    if len(given) != len(forms):
        raise OlsimError(f"{len(given)} frequencies for {len(forms)} forms")
    return given


def _slips(datum: Datum, languages: Languages) -> Iterator[Datum]:
    """What a noisy speaker may say instead: any other candidate, or an ERC's reverse."""
    reading = datum.readings[0]
    if isinstance(reading, BareErc):
        yield Datum.of_erc(reading.reverse())
        return
    segments = languages.universe.segments
    if datum.word and segments:
        yield from slips_of(datum.word, segments)
        return
    system = languages.universe.system
    if datum.word and system:
        shape = shape_of(datum.word.morphemes)
        for output in map(tuple, system.outputs(shape, datum.word.output).tolist()):
            if output != datum.word.output:
                spelled = system.spelling.word(shape, output)
                yield languages.spoken(Word.of(datum.word.morphemes, output, spelled))
        return
    for form in reading.tableau.parses:
        if form == datum.output:
            continue
        if datum.label != datum.output:
            yield Datum.of(reading.tableau, form)
        elif form != EMPTY:
            with suppress(OlsimError):  # listed tableaux need not have every form as an input
                yield languages.universe.gen.own_input(form)
