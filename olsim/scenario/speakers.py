"""The [[speakers]] of a scenario."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from olsim.ot.data import Datum
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.readings import BareErc
from olsim.ot.systems.system import shape_of, word
from olsim.ot.universe import Winners
from olsim.scenario.condition import Community, Speaker
from olsim.scenario.languages import Languages, Says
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
    for entry in top.sections("speakers") or [top]:
        if entry is not top:
            entry.only("name", "target", "language", *SPEAKER_KEYS)

        def owner(*keys: str, entry: Section = entry) -> Section:
            return entry if any(key in entry for key in keys) else top

        def get(key: str, kind: Any, default: object) -> Any:
            return owner(key).get(key, kind, default)

        name = entry.get("name", str, f"speaker {len(speakers) + 1}")
        if any(speaker.name == name for speaker in speakers):
            raise entry.error(f"two speakers are named '{name}'", "name")
        says = get("says", Says, None)
        corpus = languages.corpus(owner("target", "language"), says, lexical=lexical)
        targets.add(corpus.target)
        weights, index = dict(corpus.data), _Index([datum for datum, _ in corpus.data])
        with owner("forms").at("forms"):
            forms = index.find(get("forms", list[str], [])) or list(weights)
        with owner("frequencies").at("frequencies"):
            given = get("frequencies", list[Amount] | dict[str, Amount], {})
            frequencies = _frequencies(given, forms, weights, index)
        said = [(datum, f) for datum, f in zip(forms, frequencies, strict=True) if f]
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
    slips = tuple(
        tuple(map(number, _slips(datum, languages))) or (i,) if i in noisy else (i,)
        for i, datum in enumerate(meant)
    )
    for i, section in enumerate(openings):
        if names := section.get("opening", list[str], []):
            # An opening may hold any speaker's forms, and slips too, to replay a noisy history.
            index = _Index(known)
            if not index.names.keys() >= set(names):
                slipped = [slip for datum in meant for slip in _slips(datum, languages)]
                index.names = {slip.label: [slip] for slip in slipped} | index.names
            with section.at("opening"):
                speakers[i] = replace(speakers[i], opening=tuple(map(number, index.find(names))))
    target = targets.pop() if len(targets) == 1 else None
    return Community(languages.universe, tuple(speakers), tuple(data.values()), slips, target)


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
    system = languages.universe.system
    if datum.word and system:
        shape = shape_of(datum.word.morphemes)
        for output in map(tuple, system.outputs(shape, datum.word.output).tolist()):
            if output != datum.word.output:
                spelled = system.spelling.word(shape, output)
                yield languages.spoken(word(datum.word.morphemes, output, spelled))
        return
    for form in reading.tableau.parses:
        if form == datum.output:
            continue
        if datum.label != datum.output:
            yield Datum.of(reading.tableau, form)
        elif form in languages.universe.own_inputs:
            yield languages.own_input(form)
