"""Ranking a whole set of data at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from olsim.api.ranking import Grammar, Ranking
from olsim.formats.assemble import examples
from olsim.formats.files import StrPath
from olsim.ot.dataset import Dataset
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.hierarchy import by_value
from olsim.ot.ranking import rcd
from olsim.ot.ranking.bcd import bcd
from olsim.ot.ranking.evidence import Evidence
from olsim.ot.ranking.lfcd import generalizations, lfcd
from olsim.ot.ranking.max_r import max_r
from olsim.scenario import Scenario

ALGORITHMS = ("rcd", "bcd", "lfcd", "max-r")


def rank(
    source: object = None,
    algorithm: str | None = None,
    *,
    seed: int | None = None,
    most_frequent: bool = False,
    hierarchy: str | None = None,
    run: int | None = None,
    db: StrPath | None = None,
    **keys: Any,
) -> Ranking:
    """Rank the data of a file, a scenario, rows or a data frame, by default with BCD.

    BCD takes the first of tied strata, or with a `seed` draws one. To study a grammar that is
    already known, give it as `hierarchy="A >> B"`, or give a logged `run` in place of a source.
    `keys` are scenario keys, such as `faithfulness`, `sheet`, `apriori` and `target`.
    """
    dataset, grammar = subject(source, algorithm, hierarchy, run, db, keys)
    return analyse(dataset, grammar, algorithm, seed, most_frequent)


def subject(
    source: object,
    algorithm: str | None,
    hierarchy: str | None,
    run: int | None,
    db: StrPath | None,
    keys: dict[str, Any],
) -> tuple[Dataset, Grammar | None]:
    """The data that the user means, and the grammar too if they named one or it is all there is."""
    if algorithm is not None and algorithm.lower() not in ALGORITHMS:
        raise OlsimError(unknown("algorithm", algorithm, ALGORITHMS))
    if sum(choice is not None for choice in (algorithm, hierarchy, run)) > 1:
        raise OlsimError("give only one of an algorithm, a hierarchy and a run")
    if (source is None) == (run is None):
        raise OlsimError("give either a data file or scenario, or a logged run with --run")
    if run is not None:
        return _logged(run, db, keys)
    dataset = Scenario.load(source, keys).dataset()
    if hierarchy is not None:
        return dataset, Grammar("as given", dataset.con.parse_hierarchy(hierarchy))
    if dataset.values and algorithm is None and not (any(dataset.observed) or dataset.ercs):
        return dataset, Grammar("ranking values", by_value(dataset.values), dataset.values)
    return dataset, None


def _logged(run: int, db: StrPath | None, keys: dict[str, Any]) -> tuple[Dataset, Grammar]:
    from olsim.log.connection import DEFAULT_DB, open_log
    from olsim.log.reader import read_scenario, read_trajectory

    with open_log(db or DEFAULT_DB) as log:
        trajectory = read_trajectory(log, run)
        scenario = read_scenario(log, trajectory.run["condition_id"])
    state, origin = trajectory.state(), f"run {run}, {trajectory.run['learner']}"
    dataset = Scenario.load(scenario, keys).dataset()
    if dataset.con.names != trajectory.con.names:
        raise OlsimError(f"the grammar of run {run} is for other constraints")
    return dataset, Grammar(origin, state.hierarchy, state.values or None)


def analyse(
    dataset: Dataset,
    grammar: Grammar | None,
    algorithm: str | None,
    seed: int | None,
    most_frequent: bool,
) -> Ranking:
    evidence = Evidence(_most_frequent(dataset) if most_frequent else dataset)
    grammar = grammar or _learn(dataset, evidence, (algorithm or "bcd").lower(), seed)
    return Ranking(dataset, evidence, grammar, list(_notes(dataset, evidence, grammar)))


def _learn(dataset: Dataset, evidence: Evidence, algorithm: str, seed: int | None) -> Grammar:
    if not evidence.consistent:
        return Grammar(algorithm, None)
    con, ties = dataset.con, []
    choose: Callable[[Sequence[int]], int] = min if seed is None else Random(seed).choice

    def tie_break(strata: Sequence[int]) -> int:
        ties.append((choose(strata), tuple(strata)))
        return ties[-1][0]

    match algorithm:
        case "rcd":
            bias: rcd.Bias = rcd.unbiased
        case "bcd":
            bias = bcd(con, tie_break)
        case "lfcd":
            bias = lfcd(con, generalizations(con, dataset.tableaux))
        case _:
            bias = max_r(con)
    hierarchy = rcd.rank(evidence.table, con, bias)
    return Grammar(algorithm, hierarchy, ties=tuple(ties))


def _most_frequent(dataset: Dataset) -> Dataset:
    observed = []
    for tableau, heard in zip(dataset.tableaux, dataset.observed, strict=True):
        highest = max(heard.values(), default=0)
        if len(best := [form for form in heard if heard[form] == highest]) > 1:
            raise OlsimError(
                f"for {tableau.label}, {best[0]} and {best[1]} are equally frequent; "
                "raise the frequency of the one that should win"
            )
        observed.append(dict.fromkeys(best, highest))
    return replace(dataset, observed=tuple(observed))


def _notes(dataset: Dataset, evidence: Evidence, grammar: Grammar) -> Iterator[str]:
    yield from dataset.notes
    heard = zip(dataset.tableaux, dataset.observed, strict=True)
    if varying := examples(tableau.label for tableau, forms in heard if len(forms) > 1):
        if len(evidence.data) < sum(map(len, dataset.observed)) + len(dataset.ercs):
            yield f"Only the most frequent output was taken as the winner of {varying}."
        else:
            yield (
                f"Several outputs are heard for {varying}, and all were taken as winners. "
                "--most-frequent keeps one; olsim run --learner gla learns the variation."
            )
    if not evidence.data and grammar.origin != "as given":
        how = "a PairDistribution with --distribution" if dataset.values else "a winner a 1 or a ☞"
        yield (
            "No winner is marked, so every tableau is a test item and nothing was learned. "
            f"Give {how}, or a ranking with --target."
        )
    if evidence.ambiguous and evidence.consistent:
        yield (
            f"{len(evidence.ambiguous):,} overt forms have several parses. The analysis is of the "
            "first choice of parses that fits; another may fit too."
        )
    elif evidence.ambiguous:
        yield "No choice of parses for the overt forms fits one ranking."
    if grammar.origin == "lfcd" and not dataset.tableaux:
        yield "Bare ERCs have no violations, so LFCD could not favour specific constraints."
