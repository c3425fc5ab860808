"""How a run ended, in plain words."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from olsim.learners.events.ranking import Failed, Noted, Parsed, Revised
from olsim.log.trajectory import Trajectory
from olsim.study.wording import counted, extras, listed, percent

_TESTS_SHOWN = 4
_LENIENT = (
    "That is the verdict of olsim 0.1, which overlooked ties and unset features; "
    "replay --verify tells whether it stands."
)


def verdict(trajectory: Trajectory) -> str:
    """A few sentences that begin with the learner's name."""
    run = trajectory.run
    effort = f"{counted(run['revisions'], 'revision')} in {counted(run['forms'], 'form')}"
    events = [event for events in trajectory.reactions.values() for event in events]
    reasons = "; ".join(event.reason.rstrip(".") for event in events if isinstance(event, Failed))
    match run["outcome"]:
        case "converged" | "inconsistent" if reasons:  # only a summary of format 1, rebuilt
            said = f"was logged as {run['outcome']} by olsim 0.1, wrongly. It failed: {reasons}."
        case "converged" | "exhausted" if run["tolerance"] is not None:
            said = _fit(trajectory)
        case "converged":
            said = f"converged after {effort}.{_overgeneration(trajectory)}"
        case "cycled":
            said = _cycle(trajectory)
        case "inconsistent":
            said = f"found what it heard inconsistent, after {effort}."
            if run["data_consistent"]:
                said += " The speakers' own data are consistent: noise caused the conflict."
        case "failed":
            said = f"failed after {effort}: {reasons}."
        case _:
            said = (
                f"had not converged when its budget ran out, after {effort}. "
                f"It is right on {run['accuracy']:.0%} of the data."
            )
    if run["tolerance"] is None and trajectory.blank.grammar.probabilistic:
        said += " It was judged by its optima, with no noise; olsim predict gives its shares."
    if run["lexicon"] and not run["underlying"] and run["outcome"] == "converged" and not reasons:
        said += f" {_LENIENT}"  # only format 1 has a lexicon with no underlying forms
    if run["data_consistent"] is False:
        conflict = f": no ranking meets {listed(run['conflict'])}" if run["conflict"] else ""
        said += f" The data are inconsistent{conflict}."
    if run["tested"]:
        said += f" {_test(run)}"
    notes = dict.fromkeys(event.note.rstrip(".") for event in events if isinstance(event, Noted))
    return " ".join([run["learner"], said, *(f"Note: {note}." for note in notes)])


def eventful(trajectory: Trajectory) -> list[int]:
    """The steps at which the learner erred or learned."""
    kinds = {type(event) for events in trajectory.reactions.values() for event in events}
    return trajectory.having(*kinds - {Parsed})


def _test(run: Mapping[str, Any]) -> str:
    def mappings(items: Iterable[Mapping[str, Any]]) -> str:
        return ", ".join(
            f"{item['input']} → {' or '.join(item['outputs']) or '?'}"
            for item in islice(items, _TESTS_SHOWN)
        )

    tested = run["tested"]
    if run["test_accuracy"] is None:
        return f"On the test it gives, for example, {mappings(tested)}."
    accuracy = f"Its accuracy is {percent(run['test_accuracy'])} on the test items with an answer"
    wrong = mappings(item for item in tested if item["right"] is False)
    return f"{accuracy}; it errs, for example, in {wrong}." if wrong else f"{accuracy}."


def _fit(trajectory: Trajectory) -> str:
    """For a grammar that is judged by its distribution."""
    run = trajectory.run
    heard = counted(run["forms"], "form")
    if run["outcome"] == "converged":
        said = (
            f"converged: after {heard}, its share of each input's outputs is within "
            f"{run['tolerance']:g} of the data's, as at each check since step "
            f"{run['settled_at']:,}."
        )
    else:
        said = (
            f"had not converged after {heard}: for one input, its shares of the outputs are "
            f"{run['distance']:.3f} from the data's, where the tolerance is {run['tolerance']:g}."
        )
    said += f" Its accuracy is {run['accuracy']:.1%}"
    if run["log_likelihood"] is not None:
        said += f", and the log-likelihood of the data {run['log_likelihood']:z.2f}"
    return said + "."


def _cycle(trajectory: Trajectory) -> str:
    run = trajectory.run
    steps = [n for n in trajectory.having(Revised) if n > run["cycle_start"]]
    forms = list(dict.fromkeys(f"“{trajectory.step(n).form}”" for n in steps))
    though = ", though the data are consistent" if run["data_consistent"] else ""
    return (
        f"cycled{though}. At step {run['forms']} it is back at {run['hierarchy']}, as at step "
        f"{run['cycle_start']}, and {listed(forms)} will go on undoing each other's work."
    )


def _overgeneration(trajectory: Trajectory) -> str:
    admits = extras(trajectory.run)
    return f" Its grammar also {admits}." if admits else ""
