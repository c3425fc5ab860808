"""Ranking a whole set of data at once."""

from collections.abc import Iterator
from typing import Any

from olsim.api.ranking import Ranking
from olsim.api.subject import Subject, subject
from olsim.formats.assemble import examples
from olsim.formats.files import StrPath
from olsim.ot.grammars.strata import Stratified
from olsim.ot.grammars.weighted import Weighted
from olsim.ot.ranking.evidence import Evidence
from olsim.ot.ranking.rankers import Tie, rank_evidence
from olsim.scenario.grammar import GIVEN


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
    meant = subject(source, keys, algorithm=algorithm, hierarchy=hierarchy, run=run, db=db)
    return analyse(meant, seed, most_frequent)


def analyse(meant: Subject, seed: int | None, most_frequent: bool) -> Ranking:
    """Set the data beside their grammar, which is learned here if there is none yet."""
    dataset, origin, grammar = meant
    evidence = Evidence(dataset.most_frequent() if most_frequent else dataset)
    ties: list[Tie] = []
    if grammar is None:
        learned, ties = rank_evidence(evidence, origin, seed)
        grammar = None if learned is None else Stratified(learned)
    notes = [*dataset.notes, *_notes(meant, evidence)]
    return Ranking(dataset, evidence, origin, grammar, tuple(ties), notes)


def _notes(meant: Subject, evidence: Evidence) -> Iterator[str]:
    dataset = meant.dataset
    if meant.grammar and meant.grammar.probabilistic:
        yield "Each output shown is the best with no noise; olsim predict gives each one's chance."
    if isinstance(meant.grammar, Weighted):
        if evidence.data:
            yield "olsim fit finds weights for these data, and --algorithm a ranking."
        return
    if varying := examples(tableau.label for tableau in dataset.varying()):
        if evidence.dataset.varying():
            yield (
                f"Several outputs are heard for {varying}, and all were taken as winners. "
                "--most-frequent keeps one; olsim run --learner gla learns the variation."
            )
        else:
            yield f"Only the most frequent output was taken as the winner of {varying}."
    if not evidence.data and meant.origin != GIVEN:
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
    if meant.origin == "lfcd" and not dataset.tableaux:
        yield "Bare ERCs have no violations, so LFCD could not favour specific constraints."
