"""Searching small problems, with Hypothesis, for one on which a learner lacks a property."""

from collections.abc import Callable, Iterator
from random import Random

import hypothesis
from hypothesis.errors import NoSuchExample

from olsim.learners.base import Learner
from olsim.ot.con import Con
from olsim.ot.erc import ErcTable
from olsim.ot.errors import OlsimError
from olsim.ot.hierarchy import r_measure
from olsim.ot.ranking.max_r import max_r
from olsim.ot.ranking.rcd import consistent, rank
from olsim.ot.readings import comparisons
from olsim.scenario import Document, Scenario
from olsim.sim.explore.explorer import find_witness
from olsim.sim.explore.saving import witness_document
from olsim.sim.explore.strategies import erc_document, erc_scenarios
from olsim.sim.run.simulator import Simulator

Check = Callable[[Scenario, str, type[Learner]], Document | None]
"""Given a problem and a learner, a scenario that shows the property failing, if it fails."""

_BUDGET = 500


def _converges(scenario: Scenario, name: str, learner: type[Learner]) -> Document | None:
    witness = find_witness(scenario.vary({"order": "sampled"}).condition(name, learner))
    return witness and witness_document(scenario, name, witness)


def _order_independent(scenario: Scenario, name: str, learner: type[Learner]) -> Document | None:
    condition = scenario.vary({"order": "permuted", "budget": _BUDGET}).condition(name, learner)
    runs = Simulator(condition).run(range(condition.community.permutations), steps=False)
    # A run with a random choice may differ by chance rather than by order.
    certain = runs.summaries.score[runs.summaries.choices == 0]
    results = {runs.scores[score].hierarchy for score in certain.tolist()}
    if len(results) < 2:
        return None
    first, second, *_ = map(scenario.universe.con.show_hierarchy, sorted(results))
    return scenario.document | {
        "title": f"Order matters to {name}",
        "about": f"One order of these data gives {first}, and another {second}. "
        "Run olsim sweep on this file to see them all.",
        "sweep": {"orders": "all"},
    }


def _max_r(scenario: Scenario, name: str, learner: type[Learner]) -> Document | None:
    condition = scenario.vary({"budget": _BUDGET}).condition(name, learner)
    con = scenario.universe.con
    (score,) = Simulator(condition).run(range(1), steps=False).scores
    table = comparisons([datum.readings[0] for datum in condition.community.meant], len(con))
    best = rank(table, con, max_r(con)) or ()
    found = r_measure(score.hierarchy, con.faithfulness)
    most = r_measure(best, con.faithfulness)
    if found >= most:
        return None
    return scenario.document | {
        "title": f"{name} misses the highest r-measure",
        "about": f"It ends with r = {found}, where {con.show_hierarchy(best)} has r = {most}.",
    }


PROPERTIES: dict[str, Check] = {
    "converges": _converges,
    "order-independent": _order_independent,
    "max-r": _max_r,
}


def hunt(
    name: str, learner: type[Learner], property: str, tries: int, seed: int
) -> Document | None:
    """The smallest counterexample found among consistent ERCs, up to six over six constraints."""
    if learner.lexical or learner.continuous:
        reason = "needs words" if learner.lexical else "has continuous states"
        raise OlsimError(f"the hunt is over bare ERCs and exact states, and {name} {reason}")
    start = {"initial": "M >> F"} if property == "max-r" else {}

    def counterexample(problem: Document) -> Document | None:
        scenario = Scenario.load(problem | start | {"learners": [name]})
        scenario.name = "a hunt"
        return PROPERTIES[property](scenario, name, learner)

    try:
        smallest = hypothesis.find(
            erc_scenarios(),
            lambda problem: counterexample(problem) is not None,
            settings=hypothesis.settings(
                max_examples=tries, database=None, deadline=None, derandomize=False
            ),
            random=Random(seed),
        )
    except NoSuchExample:
        return None
    # Hypothesis cannot drop a constraint without disturbing every draw that follows it.
    while narrower := next(filter(counterexample, _without_a_constraint(smallest)), None):
        smallest = narrower
    return counterexample(smallest)


def _without_a_constraint(problem: Document) -> Iterator[Document]:
    """The consistent problems that deleting one column leaves."""
    names = problem["constraints"]
    rows = [cells.split() for cells in problem["ercs"].values()]
    for c in range(len(names)):
        con = Con.of(names[:c] + names[c + 1 :])
        ercs = [con.parse_erc("".join(row[:c] + row[c + 1 :])) for row in rows]
        ercs = [erc for erc in ercs if erc.l]
        if ercs and consistent(ErcTable.of(ercs, len(con))):
            yield erc_document(con, ercs)
