"""Why a feature is set, and why one constraint dominates another, as chains of logged events."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, pairwise, product
from statistics import NormalDist

from olsim.learners.events import Event
from olsim.learners.events.lexical import Aligned, Assigned, Joined, Mapped, Retracted, Tested
from olsim.learners.events.ranking import Erred, Stored
from olsim.learners.lexical.grounds import claims, grounds
from olsim.learners.lexical.spaces import Space
from olsim.learners.lexicon import Slot
from olsim.log.trajectory import Trajectory
from olsim.ot.bits import members
from olsim.ot.con import Con
from olsim.ot.data import Word
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.weighted import Weighted
from olsim.ot.hierarchy import Hierarchy, levels
from olsim.ot.ranking.rcd import minimal_conflict
from olsim.study.history import Conclusions, Record
from olsim.study.wording import percent

_REASONS = {
    "non-alternation": "it does not alternate in the words heard",
    "contrast": "every consistent local lexicon of {} agrees",
    "single form": "the other value is inconsistent with {}",
    "fewest features": "a guess, the least that makes {} consistent",
    "default": "nothing set it, so it has the default",
    "search": "a choice, in the search for the most restrictive grammar",
    "repair": "a choice, the least change that gives {} and the words before it",
}
_INPUTS = {
    "phonotactics": "taken as its own input",
    "lexicon": "from {}",
    "matched": "from {}, with unset features as they surface",
    "mismatched": "from {}, on the guess that its unset features do not matter",
}


@dataclass(frozen=True)
class Cause:
    """A statement, the step that made it true, and what it rests on."""

    text: str
    step: int | None = None
    because: list["Cause"] = field(default_factory=list)
    repeated: bool = False
    """Whether what it rests on is left out here, because it was given earlier."""

    @property
    def when(self) -> str:
        """What follows the text when it is shown."""
        if self.step is None:
            return ""
        return f" (step {self.step}, see above)" if self.repeated else f" (step {self.step})"


class Explainer:
    """Answers questions about a run's state after a step. Only a lexicon needs the `space`."""

    def __init__(self, trajectory: Trajectory, at: int | None, space: Space | None) -> None:
        self.con = trajectory.con
        self.space = space
        self.state = trajectory.state(at)
        self.history = Conclusions(trajectory, at)
        self.slots: dict[str, tuple[Slot, ...]] = {}
        """By morpheme."""
        if space:
            for name, entry in sorted(self.state.lexicon.entries.items()):
                self.slots[name] = space.skeleton(name, entry).slots
        self._told: set[int] = set()

    def answer(self, question: str) -> list[Cause]:
        """For "A >> B", a morpheme, or a morpheme and a feature."""
        asked = _plain(question)
        for name in self.slots:
            if asked == _plain(name):
                return self.morpheme(name)
        named: dict[str, list[Slot]] = {}
        for slot in (slot for slots in self.slots.values() for slot in slots):
            for name in {str(slot), f"{slot.morpheme} {slot.feature}"}:
                named.setdefault(_plain(name), []).append(slot)
        if asked in named:
            return list(map(self.feature, named[asked]))
        if not re.search("[>≫»|]", question):
            known = sorted([*self.slots, *named])
            problem = unknown("feature", question, known) if known else "it has no lexicon"
            raise OlsimError(f"ask about a ranking, like 'A >> B', or a feature: {problem}")
        strata = self.con.parse_strata(question)
        if len(strata) < 2:
            raise OlsimError(f"'{question}' is not a ranking; write it like 'A >> B'")
        pairs = (product(*map(members, two)) for two in combinations(strata, 2))
        return [self.dominance(a, b) for some in pairs for a, b in some]

    def everything(self) -> list[Cause]:
        """Each morpheme, and why each constraint is below the stratum above it."""
        causes = [cause for name in self.slots for cause in self.morpheme(name)]
        for upper, lower in pairwise(self.state.hierarchy):
            for b in members(lower):
                required = (a for a in members(upper) if self._requiring(a, b))
                causes.append(self.dominance(next(required, members(upper)[0]), b))
        return causes

    def morpheme(self, name: str) -> list[Cause]:
        """Its features: under its entry as a whole, if that came from aligning its allomorphs."""
        features = list(map(self.feature, self.slots[name]))
        record = self.history.latest(name)
        if record is None:
            return features
        assert isinstance(record.event, Aligned)
        claim = f"{name} is {self.state.lexicon.entries[name].shown}"
        if not features:
            return [Cause(f"{claim}: it does not alternate in the words heard", record.step)]
        step = max(record.step, *(cause.step or 0 for cause in features))
        return [Cause(f"{claim}: its allomorphs line up as {record.event.entry}", step, features)]

    def feature(self, slot: Slot) -> Cause:
        record = self.history.latest(slot)
        if record is None:
            return Cause(f"{slot} is not set: nothing has decided it")
        return self._cause(record)

    def dominance(self, a: int, b: int) -> Cause:
        claim = _standing(self.state.grammar, a, b, self.con)
        if not _dominates(self.state.hierarchy, a, b):
            return Cause(claim)
        changes = (r for r in reversed(self.history.revisions) if not _dominates(r[0].before, a, b))
        revised, record = next(changes, (None, None))
        step = record.step if record else 0
        if ercs := self._requiring(a, b):
            return Cause(f"{claim}, as its ERCs require", step, list(map(self._erc, ercs)))
        if ercs := self._delaying(a, b):
            low = self.con.names[b]
            text = f"{claim}: nothing requires that, but {low} waits for one of these to be met"
            return Cause(text, step, list(map(self._erc, ercs)))
        if not revised or not record:
            return Cause(f"{claim}, as it has from the start; nothing requires it", step)
        if self.state.ercs:
            return Cause(f"{claim}: no stored ERC requires it; it is the learner's bias", step)
        error = [Cause(record.occasion.event.describe(self.con), step)] if record.occasion else []
        changed = "values" if self.state.values else "hierarchy"
        return Cause(f"{claim} since it revised its {changed} for {revised.cause}", step, error)

    @cached_property
    def _store(self) -> list[Erc]:
        """Without any ERC that made the store inconsistent, and so was never ranked by."""
        ercs = {*self.con.fixed, *self.state.ercs}
        return sorted(erc for erc in ercs if erc.holds(self.state.hierarchy))

    @cached_property
    def _words(self) -> dict[str, Word]:
        return {word.label: word for word in self.state.lexicon.words}

    def _requiring(self, a: int, b: int) -> list[Erc]:
        """A minimal set of ERCs that contradicts the opposite ranking, if there is one."""
        opposite = Erc(1 << b, 1 << a)
        table = ErcTable.of([opposite, *self._store], len(self.con))
        rows = minimal_conflict(table, replace(self.con, fixed=()))
        return [table.ercs[row] for row in rows if row]

    def _delaying(self, a: int, b: int) -> list[Erc]:
        """The ERCs against `b` that nothing above `a` meets."""
        level = levels(self.state.hierarchy)
        against = [erc for erc in self._store if erc.l >> b & 1]
        return [erc for erc in against if min(level[c] for c in members(erc.w)) >= level[a]]

    def _erc(self, erc: Erc) -> Cause:
        if erc in self.con.fixed:
            return Cause(f"{self.con.show_erc(erc)}: fixed in the scenario")
        record = self.history.latest(erc)
        return self._cause(record) if record else Cause(f"{self.con.show_erc(erc)}: in its store")

    def _cause(self, record: Record) -> Cause:
        text = statement(record.event, record.occasion.event if record.occasion else None, self.con)
        earlier = self._grounds(record)
        if earlier and record.number in self._told:
            return Cause(text, record.step, repeated=True)
        self._told.add(record.number)
        return Cause(text, record.step, list(map(self._cause, earlier)))

    def _grounds(self, record: Record) -> list[Record]:
        """The earlier settings and ERCs that an event needed."""
        event = record.event
        occasion = record.occasion
        if not (self.space and occasion and isinstance(event, Assigned | Stored)):
            return []
        if isinstance(event, Assigned) and event.reason not in ("contrast", "single form"):
            return []
        test = occasion.event
        if isinstance(test, Tested | Joined):
            words = [self._words[label] for label in test.words]
        elif isinstance(test, Mapped) and test.ground != "phonotactics":
            words = [self._words[test.word]]
        else:
            return []
        found = {c: self.history.latest(c, occasion) for c in claims(occasion.before, words)}
        records = {claim: record for claim, record in found.items() if record}
        # Leaving out ERCs before settings, and the latest first, makes for the shortest chains.
        known = sorted(records, key=lambda c: (isinstance(c, Slot), -records[c].number))
        needed = grounds(self.space, occasion.before, words, known, event)
        return sorted((records[claim] for claim in needed), key=lambda record: record.number)


def statement(event: Event, occasion: Event | None, con: Con) -> str:
    """What a setting, a retraction or a stored ERC claims, and why."""
    if isinstance(event, Assigned):
        return f"{event.slot} is {event.value}: {_REASONS[event.reason].format(event.source)}"
    if isinstance(event, Retracted):
        return f"{event.slot} is no longer set: {event.cause}"
    assert isinstance(event, Stored)
    source = event.source
    if isinstance(occasion, Mapped):
        input = _INPUTS[occasion.ground].format(occasion.input)
        source = f"{occasion.spoken} must win, {input}"
    elif isinstance(occasion, Erred):
        source = f"an error on {source}"
    return f"{con.show_erc(event.erc)}: {source}"


def _standing(grammar: Grammar, a: int, b: int, con: Con) -> str:
    """Whether one constraint is above another, in the terms of the kind of grammar."""
    high = con.names[a]
    low = con.names[b]
    above = _dominates(grammar.hierarchy, a, b)
    if isinstance(grammar, Weighted):
        verb = "outweighs" if grammar.weights[a] > grammar.weights[b] else "does not outweigh"
        return f"{high} {verb} {low} ({grammar.weights[a]:z.2f} to {grammar.weights[b]:z.2f})"
    if grammar.noise and a != b:
        lead = NormalDist(grammar.values[a], grammar.noise)
        lead -= NormalDist(grammar.values[b], grammar.noise)
        verb = "has a" if above else "has no"
        share = percent(1 - lead.cdf(0))
        return f"{high} {verb} higher value than {low} (it is on top in {share} of evaluations)"
    if above:
        return f"{high} dominates {low}"
    return f"{high} does not dominate {low} in {con.show_hierarchy(grammar.hierarchy)}"


def _dominates(hierarchy: Hierarchy, a: int, b: int) -> bool:
    return a != b and Erc(1 << a, 1 << b).holds(hierarchy)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
