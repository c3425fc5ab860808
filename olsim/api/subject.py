"""The data and the grammar that a user means: those of a file, a scenario or a logged run."""

from typing import Any, NamedTuple

from olsim.formats.files import StrPath
from olsim.learners.options import Amount
from olsim.ot.dataset import Dataset
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.strata import Stratified
from olsim.ot.grammars.weighted import Weighted
from olsim.ot.ranking.rankers import ALGORITHMS
from olsim.scenario import Scenario
from olsim.scenario.effects import refuse_learning_keys
from olsim.scenario.grammar import GIVEN, VALUE_KEYS


class Subject(NamedTuple):
    dataset: Dataset
    origin: str
    """Where the grammar is from or, if there is none, the algorithm that is to find one."""
    grammar: Grammar | None = None


def subject(
    source: object,
    keys: dict[str, Any],
    *,
    algorithm: str | None = None,
    hierarchy: str | None = None,
    run: int | None = None,
    db: StrPath | None = None,
    keep_values: bool = False,
) -> Subject:
    """A file's ranking values give way to its data, unless they are kept. Weights never do."""
    if algorithm is not None and algorithm.lower() not in ALGORITHMS:
        raise OlsimError(unknown("algorithm", algorithm, ALGORITHMS))
    if sum(choice is not None for choice in (algorithm, hierarchy, run)) > 1:
        raise OlsimError("give only one of an algorithm, a hierarchy and a run")
    if (source is None) == (run is None):
        raise OlsimError("give either a data file or scenario, or a logged run with --run")
    if run is not None:
        return _logged(run, db, keys)
    scenario = Scenario.load(source, keys)
    refuse_learning_keys(scenario, (*VALUE_KEYS, "plasticities", "leak"))
    dataset = scenario.dataset()
    if hierarchy is not None:
        return Subject(dataset, GIVEN, Stratified(dataset.con.parse_hierarchy(hierarchy)))
    if algorithm is not None:
        return Subject(dataset, algorithm.lower())
    grammar = dataset.grammar(scenario.top.get("evaluation_noise", Amount, 0.0))
    if isinstance(grammar, Weighted):
        weighted = scenario.evaluated_by([grammar.strategy])
        weighted.universe.gen.require_candidates_for(grammar.strategy)
        return Subject(dataset if weighted is scenario else weighted.dataset(), "weights", grammar)
    if grammar and (keep_values or not (any(dataset.observed) or dataset.ercs)):
        return Subject(dataset, "ranking values", grammar)
    return Subject(dataset, "bcd")


def _logged(run: int, db: StrPath | None, keys: dict[str, Any]) -> Subject:
    from olsim.api.grammar_source import grammar_source  # only a logged run needs DuckDB
    from olsim.log.connection import DEFAULT_DB
    from olsim.study.questions import Questions

    source = grammar_source(None, run=run, hierarchy=None, db=db or DEFAULT_DB, keys=keys)
    dataset = Questions(source.scenario, source.state.lexicon).dataset()
    return Subject(dataset, source.origin, source.state.grammar)
