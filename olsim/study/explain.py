"""Why a feature is set, and why one constraint dominates another, as chains of logged events."""

import re
import unicodedata
from bisect import bisect_left
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise, product
from typing import NamedTuple

from olsim.learners.events import Event
from olsim.learners.events.lexical import Assigned, Began, Joined, Mapped, Retracted, Tested, spoken
from olsim.learners.events.ranking import Erred, Revised, Stored
from olsim.learners.lexical.conditions import conditions_of
from olsim.learners.lexical.grounds import Claim, grounds
from olsim.learners.lexical.notebook import Notebook
from olsim.learners.lexical.paradigm import Paradigm
from olsim.learners.lexicon import Slot
from olsim.learners.state import State
from olsim.log.trajectory import Trajectory
from olsim.ot.bits import members
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.hierarchy import Hierarchy, levels
from olsim.ot.ranking.rcd import minimal_conflict
from olsim.ot.systems.system import System

_REASONS = {
    "non-alternation": "it does not alternate in the words heard",
    "contrast": "every consistent local lexicon of {} agrees",
    "single form": "the other value is inconsistent with {}",
    "fewest features": "a guess, the least that makes {} consistent",
    "default": "nothing set it, so it has the default",
    "search": "a choice, in the search for the most restrictive grammar",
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


class _Entry(NamedTuple):
    """An event, the state before it, and the entry of the same step that gave occasion for it."""

    number: int
    step: int
    event: Event
    before: State
    occasion: "_Entry | None"


class Explainer:
    """Answers questions about a run's state after a step. Only a lexicon needs the `system`."""

    def __init__(self, trajectory: Trajectory, at: int | None, system: System | None) -> None:
        self.con, self.system, self.state = trajectory.con, system, trajectory.state(at)
        self.slots = Paradigm(self.state.lexicon, system).slots[::-1] if system else []
        self._history: dict[Claim, list[_Entry]] = {}
        self._revisions: list[tuple[Revised, _Entry]] = []
        self._told: set[int] = set()
        state = trajectory.blank
        self._end = 0
        for step in trajectory.having(Event):
            if at is not None and step > at:
                break
            occasion = None
            for event in trajectory.step(step).events:
                entry = _Entry(self._end, step, event, state, occasion)
                state, self._end = event.apply(state), self._end + 1
                match event:
                    case Assigned() | Retracted():
                        self._history.setdefault(event.slot, []).append(entry)
                    case Stored():
                        self._history.setdefault(event.erc, []).append(entry)
                    case Revised():
                        self._revisions.append((event, entry))
                    case Tested() | Joined() | Mapped() | Erred() | Began():
                        occasion = entry._replace(occasion=None)

    def answer(self, question: str) -> list[Cause]:
        """For "A >> B", a morpheme, or a morpheme and a feature."""
        asked = _plain(question)
        names = [(str(s), f"{s.morpheme} {s.feature}", s.morpheme) for s in self.slots]
        if slots := [s for s, n in zip(self.slots, names, strict=True) if asked in map(_plain, n)]:
            return list(map(self.feature, slots))
        if not re.search("[>≫»|]", question):
            features = dict.fromkeys(name for known in names for name in known)
            problem = unknown("feature", question, features) if features else "it has no lexicon"
            raise OlsimError(f"ask about a ranking, like 'A >> B', or a feature: {problem}")
        strata = self.con.parse_strata(question)
        if len(strata) < 2:
            raise OlsimError(f"'{question}' is not a ranking; write it like 'A >> B'")
        pairs = (product(*map(members, two)) for two in combinations(strata, 2))
        return [self.dominance(a, b) for some in pairs for a, b in some]

    def everything(self) -> list[Cause]:
        """Each feature, and why each constraint is below the stratum above it."""
        causes = list(map(self.feature, self.slots))
        for upper, lower in pairwise(self.state.hierarchy):
            for b in members(lower):
                required = (a for a in members(upper) if self._requiring(a, b))
                causes.append(self.dominance(next(required, members(upper)[0]), b))
        return causes

    def feature(self, slot: Slot) -> Cause:
        entry = self._latest(slot, self._end)
        return self._cause(entry) if entry else Cause(f"{slot} is not set: nothing has decided it")

    def dominance(self, a: int, b: int) -> Cause:
        high, low = self.con.names[a], self.con.names[b]
        if not _dominates(self.state.hierarchy, a, b):
            shown = self.con.show_hierarchy(self.state.hierarchy)
            return Cause(f"{high} does not dominate {low} in {shown}")
        changes = (r for r in reversed(self._revisions) if not _dominates(r[0].before, a, b))
        revised, entry = next(changes, (None, None))
        step, claim = entry.step if entry else 0, f"{high} dominates {low}"
        if ercs := self._requiring(a, b):
            return Cause(f"{claim}, as its ERCs require", step, list(map(self._erc, ercs)))
        level = levels(self.state.hierarchy)
        if ercs := [
            erc
            for erc in self._store()
            if erc.l >> b & 1 and min(level[c] for c in members(erc.w)) >= level[a]
        ]:
            text = f"{claim}: nothing requires that, but {low} waits for one of these to be met"
            return Cause(text, step, list(map(self._erc, ercs)))
        if not revised or not entry:
            return Cause(f"{claim}, as it has from the start; nothing requires it", step)
        if self.state.ercs:
            return Cause(f"{claim}: no stored ERC requires it; it is the learner's bias", step)
        error = [Cause(entry.occasion.event.describe(self.con), step)] if entry.occasion else []
        return Cause(f"{claim} since it revised its hierarchy for {revised.cause}", step, error)

    def _store(self) -> list[Erc]:
        """Without any ERC that made the store inconsistent, and so was never ranked by."""
        ercs = {*self.con.fixed, *self.state.ercs}
        return sorted(erc for erc in ercs if erc.holds(self.state.hierarchy))

    def _requiring(self, a: int, b: int) -> list[Erc]:
        """A minimal set of ERCs that contradicts the opposite ranking, if there is one."""
        opposite = Erc(1 << b, 1 << a)
        table = ErcTable.of([opposite, *self._store()], len(self.con))
        rows = minimal_conflict(table, replace(self.con, fixed=()))
        return [table.ercs[row] for row in rows if row]

    def _erc(self, erc: Erc) -> Cause:
        if erc in self.con.fixed:
            return Cause(f"{self.con.show_erc(erc)}: fixed in the scenario")
        entry = self._latest(erc, self._end)
        return self._cause(entry) if entry else Cause(f"{self.con.show_erc(erc)}: in its store")

    def _latest(self, claim: Claim, before: int) -> _Entry | None:
        entries = self._history.get(claim, [])
        count = bisect_left(entries, before, key=lambda entry: entry.number)
        return entries[count - 1] if count else None

    def _cause(self, entry: _Entry) -> Cause:
        text, earlier = self._text(entry), self._grounds(entry)
        if earlier and entry.number in self._told:
            return Cause(text, entry.step, repeated=True)
        self._told.add(entry.number)
        return Cause(text, entry.step, list(map(self._cause, earlier)))

    def _text(self, entry: _Entry) -> str:
        event, occasion = entry.event, entry.occasion and entry.occasion.event
        if isinstance(event, Assigned):
            return f"{event.slot} is {event.value}: {_REASONS[event.reason].format(event.source)}"
        if isinstance(event, Retracted):
            return f"{event.slot} is no longer set: {event.cause}"
        assert isinstance(event, Stored)
        source = event.source
        if isinstance(occasion, Mapped):
            input = _INPUTS[occasion.ground].format(occasion.input)
            source = f"{spoken([occasion.word])} must win, {input}"
        elif isinstance(occasion, Erred):
            source = f"an error on {source}"
        return f"{self.con.show_erc(event.erc)}: {source}"

    def _grounds(self, entry: _Entry) -> list[_Entry]:
        """The earlier settings and ERCs that an event needed."""
        event, occasion = entry.event, entry.occasion
        if not (self.system and occasion and isinstance(event, Assigned | Stored)):
            return []
        test = occasion.event
        if isinstance(event, Assigned) and event.reason not in ("contrast", "single form"):
            return []
        if isinstance(test, Tested | Joined):
            words = test.words
        elif isinstance(test, Mapped) and test.ground != "phonotactics":
            words = (test.word,)
        else:
            return []
        notes = Notebook(occasion.before, self.system, conditions_of(self.con))
        claims: list[Claim] = [*occasion.before.ercs, *notes.paradigm.named(notes.known)]
        entries = {c: found for c in claims if (found := self._latest(c, occasion.number))}
        # Leaving out ERCs before settings, and the latest first, makes for the shortest chains.
        known = sorted(entries, key=lambda c: (isinstance(c, Slot), -entries[c].number))
        needed = grounds(notes, words, known, event)
        return sorted((entries[claim] for claim in needed), key=lambda found: found.number)


def _dominates(hierarchy: Hierarchy, a: int, b: int) -> bool:
    return a != b and Erc(1 << a, 1 << b).holds(hierarchy)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
