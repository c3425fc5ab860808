"""The grammar that a user means, with the scenario that it is a grammar for."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from olsim.experiment.rebuilding import read_ending
from olsim.experiment.stored import read_scenario
from olsim.formats.files import StrPath
from olsim.learners.options import Amount
from olsim.learners.state import State
from olsim.log.connection import Connection, open_log
from olsim.log.sql import value
from olsim.ot.con import Con
from olsim.ot.errors import OlsimError
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.strata import Stratified
from olsim.ot.grammars.strategies import revalued
from olsim.scenario import Scenario
from olsim.scenario.effects import refuse_learning_keys
from olsim.scenario.grammar import GIVEN, VALUE_KEYS, stated_grammar
from olsim.study.wording import listed

_CHOOSING_KEYS = ("language", "target", "stream", "test")


class Source(NamedTuple):
    scenario: Scenario
    state: State
    origin: str
    notes: Sequence[str] = ()

    @property
    def description(self) -> str:
        grammar = self.state.grammar
        if grammar.strategy is None:
            return f"{self.scenario.universe.con.show_hierarchy(grammar.hierarchy)} ({self.origin})"
        return f"{grammar.strategy}, with evaluation noise {grammar.noise:g} ({self.origin})"

    def testing(self, test: StrPath | Sequence[str]) -> Scenario:
        """The same scenario with another `test`: a file, or a list of inputs."""
        given = Path(test) if isinstance(test, str | PathLike) else list(test)
        return Scenario.load(self.scenario.document, {"test": given})


def grammar_source(
    source: object, *, run: int | None, hierarchy: str | None, db: StrPath, keys: dict[str, Any]
) -> Source:
    if run is not None and hierarchy is not None:
        raise OlsimError("give either a run or a hierarchy, not both")
    if source is None and hierarchy is not None:
        raise OlsimError("give the data file or scenario that the hierarchy is for")
    scenario = None if source is None else Scenario.load(source, keys)
    if scenario and run is None and (grammar := _given(scenario, hierarchy)):
        refuse_learning_keys(scenario, (*(VALUE_KEYS if grammar.values else ("initial",)), "ties"))
        return Source(scenario.evaluated_by([grammar.strategy]), State(grammar), GIVEN)
    if scenario and run is None and not Path(db).exists():
        raise _no_grammar(scenario)
    with open_log(db) as log:
        return _logged(log, _latest_run(log, scenario) if run is None else run, scenario, keys)


def _given(scenario: Scenario, hierarchy: str | None) -> Grammar | None:
    con = scenario.universe.con
    if hierarchy is None:
        return stated_grammar(scenario.top, con)
    return Stratified(con.parse_hierarchy(hierarchy), scenario.top.table.get("ties") == "pool")


def _latest_run(log: Connection, scenario: Scenario | None) -> int:
    """Of the latest experiment, the last run that converged, or else the last."""
    latest = value(
        log,
        """SELECT max_by(run_id, (experiment_id, outcome = 'converged', run_id))
        FROM runs WHERE scenario = coalesce(?, scenario)""",
        scenario and scenario.name,
    )
    if latest is None:
        raise _no_grammar(scenario) if scenario else OlsimError("the log has no runs")
    return int(latest)


def _logged(log: Connection, run: int, given: Scenario | None, keys: dict[str, Any]) -> Source:
    trajectory, state = read_ending(log, run)
    summary = trajectory.run
    own = read_scenario(log, summary["condition_id"])
    scenario = given or Scenario.load(own.document, keys)
    grammar = _translated(state.grammar, trajectory.con, scenario.universe.con)
    refuse_learning_keys(scenario, ("evaluation_noise",) if grammar.values else ())
    if "evaluation_noise" in scenario.top.overridden:
        grammar = replace(grammar, noise=scenario.top.get("evaluation_noise", Amount))
    notes = []
    if summary["outcome"] != "converged":
        notes.append(f"Run {run} did not converge: its outcome is '{summary['outcome']}'.")
    if given and (keys_apart := _keys_apart(given, own)):
        notes.append(
            f"Run {run} had another {listed(keys_apart)}. For its own data, give only --run {run}."
        )
    origin = f"run {run}, {summary['learner']}"
    scenario = scenario.evaluated_by([grammar.strategy])
    return Source(scenario, replace(state, grammar=grammar), origin, notes)


def _keys_apart(given: Scenario, own: Scenario) -> list[str]:
    """In what a run of this very scenario was told to hear otherwise."""
    if given.name != own.name:
        return []
    return [key for key in _CHOOSING_KEYS if given.document.get(key) != own.document.get(key)]


def _translated(grammar: Grammar, old: Con, new: Con) -> Grammar:
    """The same grammar over the same constraints in another order."""
    if odd := set(old.names).symmetric_difference(new.names):
        raise OlsimError(
            f"the run's grammar is for other constraints: only one has {', '.join(sorted(odd))}"
        )
    if grammar.values:
        return revalued(grammar, tuple(grammar.values[old.index(name)] for name in new.names))
    return grammar.with_hierarchy(tuple(map(new.mask, old.strata(grammar.hierarchy))))


def _no_grammar(scenario: Scenario) -> OlsimError:
    return OlsimError(
        f"{scenario.name} holds no grammar, and the log has no run of it; learn one with "
        'olsim run, or give one with --hierarchy "A >> B" or --set values=...'
    )
