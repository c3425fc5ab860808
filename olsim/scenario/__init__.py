"""A scenario: the constraints, the speakers and the learners of an experiment."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import msgspec

from olsim.learners.base import Learner
from olsim.learners.options import DEFAULT_BUDGET
from olsim.learners.registry import find_learner
from olsim.ot.data import hopeless
from olsim.ot.dataset import Dataset
from olsim.ot.errors import OlsimError
from olsim.ot.universe import Universe
from olsim.scenario.condition import Community, Condition, Order
from olsim.scenario.data import LISTING_KEYS, NAMING_KEYS, dataset_in, read_settings, spelled_out
from olsim.scenario.datasets import dataset_of
from olsim.scenario.document import Document, open_document, override, reads_a_file
from olsim.scenario.held_out import read_items
from olsim.scenario.languages import Languages
from olsim.scenario.learning import read_budget, read_learner, read_probe_every, read_tolerance
from olsim.scenario.section import Natural, Section
from olsim.scenario.speakers import SPEAKER_KEYS, read_community
from olsim.scenario.universe import UNIVERSE_KEYS, read_universe
from olsim.scenario.words import WORD_KEYS, listed_words, lookalikes

__all__ = ["Document", "Scenario"]

DEFAULT_LEARNERS = ("cd", "broihier", "conservative", "bcd")
DEFAULT_LEXICON_LEARNERS = ("cpr", "cpr-search")

_CANDIDATES_CHOSEN = {
    "unbounded": "For weights, each tableau lists every candidate that no other bounds.",
    "all": "For these weights, each tableau lists all of Gen's candidates.",
}
_ENDLESS = (
    "under MaxEnt or negative weights every candidate counts, and insertion makes them endless; "
    "set gen.most_inserted, to 1 or 2 for example"
)
_HEARD_KEYS = ("ercs", "overt", "words", "paradigm")
_DATA_KEYS = (*UNIVERSE_KEYS, *_HEARD_KEYS, "languages", "test")
_COMMUNITY_KEYS = ("speakers", "target", "language", "stream", "window", *SPEAKER_KEYS)
KEYS = (
    *("title", "about", "notes", "learners", "expect", "sweep", "evolve", *NAMING_KEYS),
    *("order", "seed", "budget", "stop_early", "probe_every", "judge", "tolerance"),
    *_DATA_KEYS,
    *_COMMUNITY_KEYS,
)
"""Any other key is an option of a learner."""


class Scenario:
    def __init__(self, name: str, top: Section, universe: Universe | None = None) -> None:
        self.name = name
        if "paradigm" in top and "system" not in top:
            raise top.error(
                "its words need a [system]; olsim new NAME --from TABLE suggests one", "paradigm"
            )
        if top.table.keys().isdisjoint(UNIVERSE_KEYS):
            top.only(*KEYS)  # a misspelt key is the likeliest cause
        self.universe = universe or read_universe(top)
        if "paradigm" in top:
            from olsim.scenario.cutting import with_cuts

            top = with_cuts(top, self.universe)
        self.top = top
        self.languages = Languages(self.top, self.universe)
        self._communities: dict[tuple[bool, bytes], Community] = {}

    @classmethod
    def load(cls, source: object, overrides: Mapping[str, Any] | None = None) -> "Scenario":
        """From a bundled name, a TOML or data file, a dict of keys, rows, or a data frame.

        `overrides` replace the scenario's keys. Those that are None are left out.
        """
        given = {key: value for key, value in (overrides or {}).items() if value is not None}
        if isinstance(source, Scenario):
            return source.vary(given)
        return cls(*open_document(source, given))

    def vary(self, overrides: Mapping[str, Any]) -> "Scenario":
        """The same scenario with some keys changed, sharing whatever those do not touch."""
        changed = {key.split(".")[0] for key in overrides}
        if files := [key for key, value in overrides.items() if reads_a_file(key, value)]:
            raise OlsimError(
                f"{files[0]}: a scenario's files are read once, when it is loaded, so this "
                "cannot be varied; run each file on its own"
            )
        shaping = (*UNIVERSE_KEYS, *WORD_KEYS) if self.universe.segments else UNIVERSE_KEYS
        universe = self.universe if changed.isdisjoint(shaping) else None
        top = self.top
        if changed.intersection(LISTING_KEYS):
            top = replace(top, table=spelled_out(top.table))
        varied = Scenario(self.name, override(top, overrides), universe)
        if changed.isdisjoint(_DATA_KEYS):
            varied.languages = self.languages
            varied._communities = self._communities
        return varied

    def evaluated_by(self, strategies: Iterable[str | None]) -> "Scenario":
        """With enough candidates for these decision strategies, unless it has chosen its own."""
        gen = self.universe.gen
        needed = gen.candidates_for(strategies)
        system = self.top.section("system")
        if needed == gen.candidates or "candidates" in system:
            return self
        segments = self.universe.segments
        if needed == "all" and segments and not segments.operations.finite:
            raise system.section("gen").error(_ENDLESS, "insert")
        changes = {
            "system": {**system.table, "candidates": needed},
            "notes": [*self.top.strings("notes"), _CANDIDATES_CHOSEN[needed]],
        }
        return Scenario(self.name, replace(self.top, table={**self.top.table, **changes}))

    def strategy_of(self, name: str, learner: type[Learner]) -> str | None:
        """How a learner's grammar would decide here."""
        made = read_learner(self.top, self.universe, name, learner, DEFAULT_BUDGET)
        return made.blank().grammar.strategy

    @cached_property
    def document(self) -> Document:
        """Everything that the scenario says, as plain data that needs no other file."""
        document = spelled_out(self.top.table)
        if self.universe.system:
            from olsim.scenario.system import tabulate

            document["system"] = tabulate(document["system"], self.universe.system)
        if self.universe.segments:
            from olsim.scenario.segments import charted

            document["system"] = charted(document["system"], self.universe.segments)
        return document

    @property
    def title(self) -> str:
        return str(self.top.get("title", str, self.name))

    @property
    def about(self) -> str:
        return str(self.top.get("about", str, "")).strip()

    @property
    def notes(self) -> list[str]:
        """What was assumed in reading the data."""
        notes = [*self.top.strings("notes"), *lookalikes(listed_words(self.top))]
        if self.universe.segments:
            from olsim.scenario.segments import notes_on

            notes += notes_on(self.universe.segments)
        return notes

    @property
    def learners(self) -> list[str]:
        default = DEFAULT_LEXICON_LEARNERS if self.languages.has_words else DEFAULT_LEARNERS
        names = self.top.strings("learners") or default
        with self.top.at("learners"):
            for name in names:
                find_learner(name)
        return list(dict.fromkeys(names))

    def warnings(self) -> list[str]:
        """On the data that have been heard, such as each rival that cannot be beaten."""
        data = {d.label: d for c in self._communities.values() for d in c.meant if not d.word}
        warnings = hopeless(data.values(), self.universe.con)
        if self.languages.has_words and not all(lexical for lexical, _ in self._communities):
            warnings.append(
                "A learner with no lexicon takes each word as its own input, so its outcome does "
                "not tell whether the words can be learned: cpr-search does."
            )
        return warnings

    def order(self, learners: Iterable[type[Learner]] = ()) -> Order:
        """By default as listed, unless frequencies matter: to some learner, or by request."""
        weighed = any(learner.weighs_frequencies for learner in learners)
        given = any("frequencies" in s for s in (self.top, *self.top.sections("speakers")))
        default = "sampled" if weighed or given else "listed"
        if "stream" in self.top:
            default = "shuffled" if "window" in self.top else "listed"
        order: Order = self.top.get("order", Order, default)
        if "stream" in self.top and order not in ("listed", "shuffled"):
            raise self.top.error("a stream is heard once, so it is listed or shuffled", "order")
        return order

    def community(self, *, lexical: bool = False) -> Community:
        key = lexical, msgspec.json.encode(list(map(self.top.table.get, _COMMUNITY_KEYS)))
        if key not in self._communities:
            self._communities[key] = read_community(self.top, self.languages, lexical=lexical)
        return self._communities[key]

    def condition(self, name: str, learner: type[Learner] | None = None) -> Condition:
        """One learner in this scenario. Without a class, its name must be one that can be found."""
        top = self.top
        learner = learner or find_learner(name)
        if learner.lexical and "system" not in top:
            raise top.error(f"{name} learns underlying forms, so it needs a [system]")
        community = self.community(lexical=learner.lexical)
        budget = read_budget(top, community)
        # Under noise a learner that is right now may be wrong at the next form.
        stop_early = top.get("stop_early", bool, not community.noisy)
        made = read_learner(top, self.universe, name, learner, budget, varies=community.varies)
        try:
            self.universe.gen.require_candidates_for(made.blank().grammar.strategy)
            made.admit(community.meant)
        except OlsimError as error:
            raise top.error(f"learner {name}: {error}") from None
        return Condition(
            made,
            community,
            budget=budget,
            order=self.order([learner]),
            seed=top.get("seed", Natural, 0),
            stop_early=stop_early and not community.stream and not learner.hears_whole_budget,
            probe_every=read_probe_every(top, community),
            tolerance=read_tolerance(top, made),
        )

    def dataset(self) -> Dataset:
        """The tableaux, with the frequency of each form that is heard, and the bare ERCs."""
        read = dataset_in(self.top)
        if read and self.top.table.keys().isdisjoint({*_COMMUNITY_KEYS, *_HEARD_KEYS, "test"}):
            settings = read_settings(self.top, self.universe.con)
            return replace(settings, tableaux=read.tableaux, observed=read.observed, ercs=read.ercs)
        if any(key in self.top for key in _COMMUNITY_KEYS):
            community = self.community()
            said = [zip(s.forms, s.frequencies, strict=True) for s in community.speakers]
            data = [(community.data[form], f) for forms in said for form, f in forms]
        else:
            data = self.languages.listed
        test = read_items(self.top, self.universe, data)
        held_out = {item.input for item in test}
        data = [(datum, frequency) for datum, frequency in data if datum.input not in held_out]
        return dataset_of(self.top, self.universe, data, test)
