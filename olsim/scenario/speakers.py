"""The [[speakers]] of a scenario, or those of its stream."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from olsim.learners.options import Amount
from olsim.ot.data import Datum
from olsim.ot.errors import OlsimError
from olsim.scenario import forms
from olsim.scenario.condition import Community, Speaker, TokenStream
from olsim.scenario.forms import FormIndex
from olsim.scenario.held_out import read_items
from olsim.scenario.languages import Corpus, Languages, Says
from olsim.scenario.section import Positive, Probability, Section
from olsim.scenario.universe import Counted

SPEAKER_KEYS = ("forms", "frequencies", "weigh", "opening", "rate", "onset", "noise", "says")
"""Keys that the top of a scenario may also have, as defaults for all its speakers."""

Weigh = Literal["inputs", "entries"]


@dataclass(frozen=True)
class _Entry:
    """One speaker's table, with the top of the scenario for the keys that it lacks."""

    own: Section
    top: Section

    def owner(self, *keys: str) -> Section:
        return self.own if any(key in self.own for key in keys) else self.top

    def get(self, key: str, kind: Any, default: object) -> Any:
        return self.owner(key).get(key, kind, default)

    @property
    def weighs_inputs(self) -> bool:
        return bool(self.get("weigh", Weigh, "inputs") == "inputs")

    def corpus(self, languages: Languages, *, lexical: bool) -> Corpus:
        owner = self.owner("target", "language")
        says = self.get("says", Says, None)
        return languages.corpus(owner, says, lexical=lexical, weighted=self.weighs_inputs)


class _Numbering:
    """Numbers data by their labels, in the order in which they are met."""

    def __init__(self, held_out: set[str]) -> None:
        self.data: list[Datum] = []
        self._held_out = held_out
        self._numbers: dict[str, int] = {}

    def admits(self, datum: Datum) -> bool:
        return datum.input not in self._held_out

    def __call__(self, datum: Datum) -> int:
        if not self.admits(datum):
            raise OlsimError(f"{datum.label} is under 'test', so it is never heard")
        number = self._numbers.setdefault(datum.label, len(self.data))
        if number == len(self.data):
            self.data.append(datum)
        return number


def read_community(top: Section, languages: Languages, *, lexical: bool) -> Community:
    tables = [
        table.only("name", "target", "language", *SPEAKER_KEYS)
        for table in top.sections("speakers")
    ]
    entries = [_Entry(table, top) for table in tables or [top]]
    corpora = [entry.corpus(languages, lexical=lexical) for entry in entries]
    known = [datum for corpus in corpora for datum, _ in corpus.data]
    test = read_items(top, languages.universe, (said for corpus in corpora for said in corpus.data))
    number = _Numbering(held_out={item.input for item in test})
    stream = None
    if "stream" in top:
        from olsim.scenario.stream import read_stream

        stream = read_stream(top, known, languages, number)
        speakers = _of_stream(stream, top.get("noise", Probability, 0.0))
    else:
        speakers = _of_entries(entries, corpora, number)

    # Whatever is numbered after this is heard only by accident, or in an opening.
    meant = list(number.data)
    slips: list[tuple[int, ...]] = [(form,) for form in range(len(meant))]
    for form in sorted({form for speaker in speakers if speaker.noise for form in speaker.forms}):
        possible = filter(number.admits, forms.slips(meant[form], languages))
        slips[form] = tuple(map(number, possible)) or (form,)
    for who, entry in enumerate(entries if stream is None else ()):
        with entry.owner("opening").at("opening"):
            opening = _opening(entry.get("opening", list[str], []), known, meant, languages)
            speakers[who] = replace(speakers[who], opening=tuple(map(number, opening)))
    targets = {corpus.target for corpus in corpora}
    return Community(
        languages.universe,
        tuple(speakers),
        tuple(number.data),
        tuple(slips),
        target=targets.pop() if len(targets) == 1 else None,
        test=test,
        stream=stream,
        mappings=tuple(mapping for corpus in corpora for mapping in corpus.mappings),
    )


def _of_entries(entries: list[_Entry], corpora: list[Corpus], number: _Numbering) -> list[Speaker]:
    speakers: dict[str, Speaker] = {}
    for entry, corpus in zip(entries, corpora, strict=True):
        name = entry.own.get("name", str, f"speaker {len(speakers) + 1}")
        if name in speakers:
            raise entry.own.error(f"two speakers are named '{name}'", "name")
        said = [(datum, frequency) for datum, frequency in _said(entry, corpus) if frequency]
        if not said:
            raise entry.own.error(
                "there are no data to hear: mark each tableau's winner, or give ERCs, "
                "overt forms, words, a target ranking or a language"
            )
        said = [(datum, frequency) for datum, frequency in said if number.admits(datum)]
        if not said:
            raise entry.top.error("it holds out all the data, so there is nothing to hear", "test")
        speakers[name] = Speaker(
            name,
            forms=tuple(number(datum) for datum, _ in said),
            frequencies=tuple(frequency for _, frequency in said),
            rate=entry.get("rate", Positive, 1.0),
            onset=entry.get("onset", Amount, 0.0),
            noise=entry.get("noise", Probability, 0.0),
        )
    return list(speakers.values())


def _of_stream(stream: TokenStream, noise: float) -> list[Speaker]:
    speakers = []
    for who, name in enumerate(stream.names):
        counts = np.bincount(stream.data[stream.speakers == who])
        said = np.flatnonzero(counts)
        frequencies = tuple(counts[said].astype(float).tolist())
        rate = float(counts.sum()) / len(stream.data)
        speakers.append(Speaker(name, tuple(said.tolist()), frequencies, rate, noise=noise))
    return speakers


def _said(entry: _Entry, corpus: Corpus) -> Counted:
    """The speaker's list of forms, each with its frequency."""
    weights = dict(corpus.data)
    index = FormIndex(weights)
    with entry.owner("forms").at("forms"):
        named = [index.find(name) for name in entry.get("forms", list[str], [])]
    listed = [datum for data in named for datum in data] or list(weights)
    with entry.owner("frequencies").at("frequencies"):
        given = entry.get("frequencies", list[Amount] | dict[str, Amount], {})
        if isinstance(given, list):
            if len(given) != len(listed):
                raise OlsimError(f"{len(given)} frequencies for {len(listed)} forms")
            return list(zip(listed, given, strict=True))
        stated = {datum: count for name, count in given.items() for datum in index.find(name)}

    repeats = Counter(listed)
    if not entry.weighs_inputs or len(repeats) == len(listed):
        return [(datum, stated.get(datum, weights[datum])) for datum in listed]
    # A list with repeats is one of tokens. It gives the frequencies, and the data's only share
    # out a token that names several forms.
    tokens = []
    for data in named:
        total = sum(weights[datum] for datum in data) or 1.0
        for datum in data:
            share = stated[datum] / repeats[datum] if datum in stated else weights[datum] / total
            tokens.append((datum, share))
    return tokens


def _opening(
    names: list[str], known: list[Datum], meant: list[Datum], languages: Languages
) -> list[Datum]:
    """An opening may hold any speaker's forms, and slips too, to replay a noisy history."""
    if not names:
        return []
    index = FormIndex(known)
    if not index.names.keys() >= set(names):
        slipped = [slip for datum in meant for slip in forms.slips(datum, languages)]
        index.names = {slip.label: [slip] for slip in slipped} | index.names
    return [datum for name in names for datum in index.find(name)]
