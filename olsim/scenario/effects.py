"""Every setting takes effect, or the user hears why it cannot."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from olsim.learners.base import Learner
from olsim.learners.registry import LEARNERS, find_learner
from olsim.scenario import KEYS, Scenario
from olsim.scenario.condition import Condition
from olsim.scenario.data import NAMING_KEYS
from olsim.scenario.section import Section
from olsim.scenario.speakers import SPEAKER_KEYS

NOT_VARIED = {
    "learners": "name each learner instead, as with --learner",
    **dict.fromkeys(
        ("title", "about", "notes", "expect", "sweep", "evolve", *NAMING_KEYS),
        "it has no effect on a run",
    ),
}
"""The keys that a sweep cannot vary, and why."""
_LEARNING_KEYS = {
    *("learners", "order", "seed", "budget", "stop_early", "probe_every", "judge", "tolerance"),
    *("noise", "opening", "onset", "sweep", "evolve", "expect", "window"),
}


def check_keys(scenario: Scenario, learners: Iterable[type[Learner]] = ()) -> None:
    """Refuse a key that is neither a scenario's nor an option of a learner that olsim knows."""
    known = [*KEYS, *_options(learners)]
    if scenario.top.table.keys() - set(known):
        # Only now are all the learners worth loading.
        known += _options(map(find_learner, [*LEARNERS, *scenario.learners]))
        scenario.top.only(*dict.fromkeys(known))


def refuse_learning_keys(scenario: Scenario, used: Iterable[str] = ()) -> None:
    """For a command that runs no learner. Of the learners' options, it takes those `used`."""
    check_keys(scenario)
    takes = {*KEYS, *used} - _LEARNING_KEYS
    if idle := sorted(scenario.top.overridden.intersection(scenario.top.table) - takes):
        raise scenario.top.error("it would have no effect, as no learner is run here", idle[0])


def check_effects(runs: Sequence[tuple[str, Scenario, Condition]]) -> list[str]:
    """Given each condition of an experiment, with its learner's name and its scenario.

    A key that affects none of them is refused if it was given for this experiment. If it only
    stands in the scenario, where it may serve other learners, it gets one of the notes returned.
    """
    reasons: dict[str, dict[str, None]] = {}
    effective: set[str] = set()
    tops = {}
    for name, scenario, condition in runs:
        idle = dict(_idle(name, scenario, condition))
        effective |= scenario.top.table.keys() - idle.keys()
        for key in idle.keys() & scenario.top.table.keys():
            reasons.setdefault(key, {})[idle[key]] = None
            tops[key] = scenario.top
    idle_keys = sorted(reasons.keys() - effective)
    return [refuse_or_note(tops[key], key, "; ".join(reasons[key])) for key in idle_keys]


def refuse_or_note(top: Section, key: str, why: str) -> str:
    """Refuse a key with no effect if it was just set. Otherwise give the note on it."""
    if key in top.overridden:
        raise top.error(f"it would have no effect: {why}", key)
    return f"The scenario's '{key}' has no effect here: {why}."


def _idle(name: str, scenario: Scenario, condition: Condition) -> Iterator[tuple[str, str]]:
    """The keys that cannot affect a condition, each with the reason."""
    top = scenario.top
    learner = condition.learner
    for key in top.table.keys() - {*KEYS, *learner.option_types()}:
        yield key, f"{name} has no such option"
    for key, reason in learner.ignored(condition.community.data).items():
        yield key, f"for {name}, {reason}"
    if top.table.get("stop_early") and not condition.stop_early:
        whole = "a stream is heard whole" if condition.community.stream else None
        yield "stop_early", whole or f"{name} always hears the whole budget"
    yield from _idle_in_speech(top, condition)
    if not learner.blank().grammar.probabilistic:
        yield from ((key, f"{name}'s grammar does not vary") for key in ("judge", "tolerance"))
    elif condition.tolerance is None:
        yield "tolerance", "grammars are judged by their optima"
    if "expect" in top.overridden:
        yield "expect", "only olsim's own tests read it"
    if speakers := top.sections("speakers"):
        for keys in [("target", "language"), *((key,) for key in SPEAKER_KEYS)]:
            if all(speaker.table.keys() & keys for speaker in speakers):
                yield from ((key, "each speaker has its own") for key in keys)


def _idle_in_speech(top: Section, condition: Condition) -> Iterator[tuple[str, str]]:
    stream = condition.community.stream
    if stream is None:
        yield "window", "there is no stream to shuffle"
        given = top.table.get("frequencies", ())
        silences = 0 in (given.values() if isinstance(given, Mapping) else given)
        if condition.order != "sampled" and condition.tolerance is None and not silences:
            yield "frequencies", "only the sampled order uses them"
        return
    for key in ("forms", "frequencies", "weigh", "opening", "rate", "onset"):
        yield key, "the stream says what is heard, and when"
    if not any(s.table.keys() & {"target", "language", "says"} for s in top.sections("speakers")):
        yield "speakers", "the stream says who speaks"
    if condition.order == "listed":
        yield "window", "the stream is not shuffled"
    if top.table.get("budget", 0) > len(stream.data):
        yield "budget", f"the stream has {len(stream.data):,} tokens, and is heard once"


def _options(learners: Iterable[type[Learner]]) -> list[str]:
    return [key for learner in learners for key in learner.option_types()]
