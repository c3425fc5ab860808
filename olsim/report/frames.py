"""One learner's column of the page at one step, as pieces of HTML."""

from typing import NamedTuple

from markupsafe import Markup

from olsim.learners.error_driven import interpret
from olsim.learners.events.lexical import Assigned, Joined, Mapped, Tested
from olsim.learners.events.ranking import Erred, Parsed, Revised, Started, Stored
from olsim.learners.events.stochastic import Adjusted
from olsim.learners.lexical.derivation import readings_of
from olsim.log.trajectory import Trajectory
from olsim.ot.hierarchy import r_measure
from olsim.ot.readings import BareErc, Reading
from olsim.report import markup, tables
from olsim.report.moments import Moment
from olsim.scenario.condition import Community
from olsim.study.verdict import verdict

_EVENTS, _JOINS = 12, 6


class Frame(NamedTuple):
    """Pieces are small, and most stay the same from step to step, so a page holds each once."""

    heard: Markup
    hierarchy: Markup
    lexicon: Markup
    events: Markup
    tableau: Markup
    joins: Markup
    ercs: Markup


class Framer:
    def __init__(self, trajectory: Trajectory, community: Community) -> None:
        self.trajectory = trajectory
        self.con = trajectory.con
        self.verdict = verdict(trajectory)
        self.data = {datum.label: datum for datum in community.data}
        self.universe = community.universe
        system = community.universe.system
        self.features = system.features.names if system else ()
        self.pooled = trajectory.run["ties"] == "pool"

    def __call__(self, moment: Moment) -> Frame:
        con = self.con
        step, before, after, store = moment
        speaker = step.speaker if len(self.trajectory.speakers) > 1 else None
        ending = self.verdict if step.number == self.trajectory.last else None
        r = r_measure(after.hierarchy, con.faithfulness) if con.faithfulness else None
        lexicon = tables.lexicon_grid(after.lexicon.table(), self.features, before.lexicon.table())
        ercs = tables.stored_ercs(con, after.hierarchy, store, after.ercs - before.ercs)
        return Frame(
            _piece("heard", step.form, speaker, not step.number, bool(moment.events(Erred))),
            _piece("hierarchy", tables.ladder(con, after, before), r, bool(after.values)),
            _piece("lexicon", lexicon),
            _piece("events", *self._events(moment), ending),
            _piece("tableau", *self._tableau(moment)),
            _piece("joins", *self._joins(moment)),
            _piece("ercs", ercs, len(store), len(after.store.hypotheses)),
        )

    def ended(self, last: Moment) -> Frame:
        """What a learner shows while the others go on: its last state, with nothing marked."""
        still = last._replace(step=last.step._replace(events=(), form=None), before=last.after)
        return self(still)._replace(heard=_piece("ended", last.step.number))

    def _events(self, moment: Moment) -> tuple[list[tuple[str, bool]], list[str]]:
        """Of too many, those that the tables show anyway give way first."""
        # Among ranking values, a revision is only a side effect of the arrows shown.
        plain = (Started, Adjusted, Revised) if moment.after.values else (Started,)
        events = [event for event in moment.step.events if not isinstance(event, plain)]
        tabled = [isinstance(event, Stored | Mapped | Assigned) for event in events]
        kept = sorted(sorted(range(len(events)), key=tabled.__getitem__)[:_EVENTS])
        lines = [(events[i].describe(self.con), isinstance(events[i], Erred)) for i in kept]
        return lines, tables.more(len(events) - len(kept), "more event")

    def _tableau(self, moment: Moment) -> tuple[tables.Grid | None, bool]:
        """Under the hierarchy from before the step, and whether the learner adds noise to that."""
        con = self.con
        hierarchy = moment.before.hierarchy
        errors = moment.events(Erred)
        noisy = bool(moment.before.values)
        if not (readings := self._readings(moment)):
            return None, noisy
        if isinstance(readings[0], BareErc):
            role = "error" if errors else ""
            rows = [(reading.pair(0), reading.against(0), role) for reading in readings]
            return tables.comparative_tableau(con, hierarchy, [rows]), noisy
        tableau, winner = readings[0]
        named = {error.loser for error in errors if _erred_on(readings[0], error)}
        losers = [i for i, candidate in enumerate(tableau.candidates) if candidate in named]
        optima = 0 if noisy else tableau.best(hierarchy, self.pooled)
        grid = tables.violation_tableau(con, hierarchy, tableau, winner, losers, optima=optima)
        return grid, noisy

    def _readings(self, moment: Moment) -> list[Reading]:
        """What the learner took the form to be, the likeliest first."""
        if mapped := moment.events(Mapped):
            return self._derivation(mapped[-1], moment)
        datum = self.data.get(moment.step.form or "")
        if datum is None:
            return []
        if datum.word and moment.after.lexicon.words:
            # To a lexicon learner a word is not its own input. A batch one has none for it yet.
            if not moment.events(Erred):
                return []
            return list(readings_of(self.universe, moment.after.lexicon, datum.word))
        if errors := moment.events(Erred):
            return sorted(datum.readings, key=lambda r: not _erred_on(r, errors[0]))
        if parsed := moment.events(Parsed):
            return [r for r in datum.readings if r.candidate == parsed[0].parse]
        if datum.hidden:
            return [interpret(datum, moment.before.hierarchy)]
        return sorted(datum.readings, key=lambda r: r.rivals(moment.before.hierarchy, self.pooled))

    def _derivation(self, mapped: Mapped, moment: Moment) -> list[Reading]:
        datum = self.data.get(mapped.word)
        if datum and mapped.ground == "phonotactics":
            return list(datum.readings)
        if datum and datum.word and mapped.ground == "lexicon":
            return list(readings_of(self.universe, moment.after.lexicon, datum.word))
        return []

    def _joins(self, moment: Moment) -> tuple[list[tuple[str, list[str], tables.Grid]], list[str]]:
        """Each with its words and the features that its signs stand for. Fruitful ones first."""
        found = []
        unset = {}
        for event in moment.step.events:
            if isinstance(event, Tested):
                unset[event.words] = list(map(str, event.unset))
            elif isinstance(event, Joined):
                found.append((event, unset.get(event.words, [])))
        found.sort(key=lambda pair: not pair[0].added)
        joins = [
            (joined.spoken, slots, tables.join(self.con, moment.after.hierarchy, joined))
            for joined, slots in found[:_JOINS]
        ]
        return joins, tables.more(len(found) - len(joins), "more join")


def _piece(name: str, *arguments: object) -> Markup:
    return markup.macro("frame.html", name, *arguments)


def _erred_on(reading: Reading, error: Erred) -> bool:
    return (error.input, error.winner) == (reading.input, reading.candidate)
