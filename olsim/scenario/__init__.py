"""A scenario: the constraints, the speakers and the learners of an experiment."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any

import msgspec

from olsim.learners.base import Learner, Options, Parsing, Ties
from olsim.learners.registry import find_learner
from olsim.ot.con import Con
from olsim.ot.data import hopeless
from olsim.ot.dataset import Dataset
from olsim.ot.errors import OlsimError
from olsim.ot.hierarchy import Hierarchy, by_value, stratify
from olsim.ot.readings import BareErc
from olsim.ot.universe import Universe
from olsim.scenario.condition import Community, Condition, Order
from olsim.scenario.document import Document, open_document, override
from olsim.scenario.languages import Languages
from olsim.scenario.section import Amount, Natural, Positive, Section
from olsim.scenario.speakers import SPEAKER_KEYS, read_community
from olsim.scenario.system import tabulate
from olsim.scenario.universe import UNIVERSE_KEYS, read_universe

__all__ = ["Document", "Scenario"]

MAX_BUDGET = 10_000_000
DEFAULT_LEARNERS = ("cd", "broihier", "conservative", "bcd")

_DATA_KEYS = (*UNIVERSE_KEYS, "ercs", "overt", "words", "languages")
_COMMUNITY_KEYS = ("speakers", "target", "language", *SPEAKER_KEYS)
_KEYS = (
    *("title", "about", "notes", "learners", "expect", "sweep", "data"),
    *("order", "seed", "budget", "stop_early", "probe_every"),
    *("initial", "values", "ties", "parsing", "evaluation_noise", "plasticity"),
    *_DATA_KEYS,
    *_COMMUNITY_KEYS,
)


class Scenario:
    def __init__(self, name: str, top: Section, universe: Universe | None = None) -> None:
        self.name, self.top = name, top.only(*_KEYS)
        self.universe = universe or read_universe(top)
        self.languages = Languages(top, self.universe)
        self._communities: dict[bytes, Community] = {}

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
        universe = self.universe if changed.isdisjoint(UNIVERSE_KEYS) else None
        varied = Scenario(self.name, override(self.top, overrides), universe)
        if changed.isdisjoint(_DATA_KEYS):
            varied.languages, varied._communities = self.languages, self._communities
        return varied

    @cached_property
    def document(self) -> Document:
        """Everything that the scenario says, as plain data that needs no other file."""
        document = dict(self.top.table)
        if self.universe.system:
            document["system"] = tabulate(document["system"], self.universe.system)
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
        return self.top.strings("notes")

    @property
    def learners(self) -> list[str]:
        names = self.top.strings("learners") or ["cpr"] * ("words" in self.top) or DEFAULT_LEARNERS
        with self.top.at("learners"):
            for name in names:
                find_learner(name)
        return list(dict.fromkeys(names))

    def warnings(self) -> list[str]:
        """A sentence for each rival that cannot be beaten, among the data that have been heard."""
        data = {d.label: d for c in self._communities.values() for d in c.meant if not d.word}
        return hopeless(data.values(), self.universe.con)

    def order(self, gradual: bool) -> Order:
        """By default as listed, unless frequencies matter: to a gradual learner, or by request."""
        weighted = any("frequencies" in s for s in (self.top, *self.top.sections("speakers")))
        order: Order = self.top.get("order", Order, "sampled" if gradual or weighted else "listed")
        return order

    def community(self, *, lexical: bool = False) -> Community:
        key = msgspec.json.encode([lexical, *map(self.top.table.get, _COMMUNITY_KEYS)])
        if key not in self._communities:
            self._communities[key] = read_community(self.top, self.languages, lexical=lexical)
        return self._communities[key]

    def condition(self, name: str, learner: type[Learner] | None = None) -> Condition:
        """One learner in this scenario. Without a class, its name must be one that can be found."""
        top, learner = self.top, learner or find_learner(name)
        if learner.lexical and not self.universe.system:
            raise top.error(f"{name} learns underlying forms, so it needs a [system]")
        community = self.community(lexical=learner.lexical)
        options = self._options(min(max(10_000, 100 * len(community.meant)), MAX_BUDGET))
        try:
            made = learner(self.universe, options)
        except OlsimError as error:
            raise top.error(f"learner {name}: {error}") from error
        return Condition(
            made,
            community,
            order=self.order(learner.gradual),
            seed=top.get("seed", Natural, 0),
            stop_early=top.get("stop_early", bool, True) and not learner.gradual,
            probe_every=top.get("probe_every", Positive, None),
        )

    def dataset(self) -> Dataset:
        """The tableaux, with the frequency of each form that is heard, and the bare ERCs."""
        observed: dict[Any, dict[str, float]] = {t: {} for t in self.universe.tableaux}
        if any(key in self.top for key in _COMMUNITY_KEYS):
            community = self.community()
            said = [zip(s.forms, s.frequencies, strict=True) for s in community.speakers]
            data = [(community.data[form], f) for forms in said for form, f in forms]
        else:
            data = self.languages.listed
        ercs: dict[str, BareErc] = {}
        for datum, frequency in data:
            if len(datum.readings) > 1 and not datum.hidden:
                raise self.top.error(f"'{datum.label}' has several readings; use olsim run")
            reading = datum.readings[0]
            if isinstance(reading, BareErc):
                ercs[reading.label] = reading
                continue
            form = reading.tableau.overt[reading.winner] if datum.hidden else reading.candidate
            heard = observed.setdefault(reading.tableau, {})
            heard[form] = heard.get(form, 0) + frequency
        return Dataset(
            self.universe.con,
            tuple(observed),
            tuple(observed.values()),
            values=self._values(),
            notes=tuple(self.notes),
            ercs=tuple(ercs.values()),
        )

    def _options(self, budget: int) -> Options:
        top, values = self.top, self._values()
        with top.at("initial"):
            initial = _initial(top.get("initial", str, "unranked"), self.universe.con)
        stages = top.get(
            "plasticity", Amount | Annotated[list[Amount], msgspec.Meta(min_length=1)], 0.1
        )
        options = Options(
            ties=top.get("ties", Ties, "conflict"),
            parsing=top.get("parsing", Parsing, "rip"),
            initial=initial,
            evaluation_noise=top.get("evaluation_noise", Amount, 2.0),
            plasticity=tuple(stages) if isinstance(stages, list) else (stages,),
            budget=top.get("budget", Annotated[int, msgspec.Meta(ge=1, le=MAX_BUDGET)], budget),
        )
        if values and top.table.get("initial") is None:
            return replace(options, initial=by_value(values), values=values)
        return options

    def _values(self) -> tuple[float, ...] | None:
        if "values" not in self.top:
            return None
        names = self.universe.con.names
        section = self.top.section("values").only(*names)
        finite = Annotated[float, msgspec.Meta(ge=-1e300, le=1e300)]
        return tuple(section.get(name, finite, 100.0) for name in names)


def _initial(text: str, con: Con) -> Hierarchy | None:
    if text.casefold() == "unranked":
        return None
    if re.fullmatch(r"\s*M\s*(>>|≫|»|>)\s*F\s*", text) and not {"M", "F"} <= set(con.names):
        return stratify([con.markedness, con.faithfulness])
    hierarchy = con.parse_hierarchy(text)
    for erc in con.fixed:
        if not erc.holds(hierarchy):
            raise OlsimError(f"it must respect the fixed ranking {con.show_erc(erc)}")
    return hierarchy
