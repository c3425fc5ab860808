"""One learner's column of the page at one step, as pieces of HTML."""

from itertools import islice
from typing import NamedTuple

from markupsafe import Markup

from olsim.learners.events.lexical import Aligned, Assigned, Joined, Recorded, Retracted, Tested
from olsim.learners.events.ranking import Erred
from olsim.log.trajectory import Trajectory
from olsim.ot.grammars.weighted import Weighted
from olsim.ot.hierarchy import r_measure
from olsim.report import markup, tableaux, tables
from olsim.report.changes import Change, changes, events_told
from olsim.report.comparison import hears_the_scenario
from olsim.report.evaluations import Evaluator
from olsim.report.moments import Moment
from olsim.scenario import Scenario
from olsim.study.verdict import verdict

_CHANGES = 12
_EVENTS = 100
_JOINS = 6
_MORPHEMES = 32
_FEW_EVENTS = 3
"""So few are not worth folding away, if nothing else is told."""


class Frame(NamedTuple):
    """Pieces are small, and most stay the same from step to step, so a page holds each once."""

    heard: Markup
    hierarchy: Markup
    lexicon: Markup
    events: Markup
    tableau: Markup
    joins: Markup
    ercs: Markup


class _Join(NamedTuple):
    words: str
    features: list[str]
    """Those that its signs stand for."""
    grid: tableaux.Grid


class Framer:
    def __init__(self, trajectory: Trajectory, scenario: Scenario) -> None:
        self.trajectory = trajectory
        self.con = trajectory.con
        reactions = trajectory.reactions.values()
        words = [e.word for events in reactions for e in events if isinstance(e, Recorded)]
        self._evaluate = Evaluator(scenario, words, own_speakers=hears_the_scenario(trajectory))
        self._morphemes = sorted({name for word in words for name in word.names})

    def __call__(self, moment: Moment) -> Frame:
        changed = changes(moment)
        return Frame(
            self._heard(moment),
            self._hierarchy(moment),
            self._lexicon(moment),
            self._events(moment, changed),
            _piece("tableau", self._evaluate(moment, changed)),
            self._joins(moment, changed),
            self._ercs(moment),
        )

    def ended(self, last: Moment) -> Frame:
        """What a learner shows while the others go on: its last state, with nothing marked."""
        still = last._replace(step=last.step._replace(events=(), form=None), before=last.after)
        return self(still)._replace(heard=_piece("ended", last.step.number))

    def _heard(self, moment: Moment) -> Markup:
        step = moment.step
        speaker = step.speaker if len(self.trajectory.speakers) > 1 else None
        return _piece("heard", step.form, speaker, not step.number, bool(moment.events(Erred)))

    def _hierarchy(self, moment: Moment) -> Markup:
        grammar = moment.after.grammar
        faithfulness = self.con.faithfulness
        heading = f"{tables.name_of_values(grammar)}s" if grammar.values else "strata"
        ranked = faithfulness and not isinstance(grammar, Weighted)
        r = r_measure(grammar.hierarchy, faithfulness) if ranked else None
        return _piece(
            "hierarchy", heading, tables.ladder(self.con, grammar, moment.before.grammar), r
        )

    def _lexicon(self, moment: Moment) -> Markup:
        """Of too many morphemes, those that the step had to do with come first."""
        before = moment.before.lexicon.entries
        after = moment.after.lexicon.entries
        if not after:
            return Markup()
        first = islice(filter(after.__contains__, self._morphemes), _MORPHEMES)
        names = sorted(list(dict.fromkeys([*_morphemes_of(moment), *first]))[:_MORPHEMES])
        entries = {name: after[name].shown for name in names}
        earlier = {name: before[name].shown for name in names if name in before}
        grid = tables.lexicon_grid(entries, self.trajectory.features, earlier, len(after))
        return _piece("lexicon", grid)

    def _events(self, moment: Moment, changed: list[Change]) -> Markup:
        events = events_told(moment)
        if not changed and len(events) <= _FEW_EVENTS:
            changed = [Change(event, None) for event in events]
        lines = [(c.told(self.con), isinstance(c.event, Erred)) for c in changed[:_CHANGES]]
        folded = events[:_EVENTS] if len(events) > len(lines) else []
        ending = verdict(self.trajectory) if moment.step.number == self.trajectory.last else None
        return _piece(
            "events",
            lines,
            tables.more(len(changed) - len(lines), "more change"),
            [event.describe(self.con) for event in folded],
            len(events),
            ending,
        )

    def _joins(self, moment: Moment, changed: list[Change]) -> Markup:
        """Those that led to a change are shown, and the others folded."""
        fruitful = list(dict.fromkeys(change.join for change in changed if change.join))
        joins = list(dict.fromkeys([*fruitful, *moment.events(Joined)]))
        shown = [self._join(moment, joined) for joined in joins[:_JOINS]]
        left_out = tables.more(len(joins) - len(shown), "more join")
        return _piece("joins", shown[: len(fruitful)], shown[len(fruitful) :], left_out)

    def _join(self, moment: Moment, joined: Joined) -> _Join:
        events = moment.step.events
        earlier = reversed(events[: events.index(joined)])
        tests = (e for e in earlier if isinstance(e, Tested) and e.words == joined.words)
        features = next((list(map(str, test.unset)) for test in tests), [])
        return _Join(
            joined.spoken, features, tableaux.join(self.con, moment.after.hierarchy, joined)
        )

    def _ercs(self, moment: Moment) -> Markup:
        after = moment.after
        store = moment.store
        if not store:
            return Markup()
        grid = tableaux.stored_ercs(
            self.con, after.hierarchy, store, after.ercs - moment.before.ercs
        )
        return _piece("ercs", grid, len(store), len(after.store.hypotheses))


def _morphemes_of(moment: Moment) -> list[str]:
    """Those whose entries it set, then those of a word that it recorded."""
    events = moment.step.events
    return [
        *(event.slot.morpheme for event in events if isinstance(event, Assigned | Retracted)),
        *(event.morpheme for event in moment.events(Aligned)),
        *(name for event in moment.events(Recorded) for name in event.word.names),
    ]


def _piece(name: str, *arguments: object) -> Markup:
    return markup.macro("frame.html", name, *arguments)
