from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from olsim.api.results import Strata
from olsim.formats.files import StrPath, require_free
from olsim.log.connection import DEFAULT_DB, open_log
from olsim.log.explorations import write_exploration
from olsim.ot.errors import OlsimError
from olsim.scenario import Scenario
from olsim.sim.explore import explorer
from olsim.sim.explore.saving import save, witness_document
from olsim.sim.sweep.plan import LearnerSpec, plan_run


@dataclass(frozen=True)
class Explored:
    exploration_id: int
    learner: str
    order: str
    states: int
    p_converge: float
    outcomes: dict[str, float]
    """`exhausted` is the probability of going round for ever."""
    expected_forms: float | None
    """To convergence, among the runs that converge."""
    grammars: list[dict[str, Any]]
    """Each final `hierarchy`, with its `lexicon`, `outcome` and `probability`, likeliest first."""
    traps: list[Strata]
    witness: str | None
    """The path of a scenario that plays a shortest way into a trap, if there is a trap."""
    witness_forms: list[str] | None
    notes: list[str]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def explore(
    scenario: object,
    learner: LearnerSpec,
    *,
    order: str | None = None,
    witness: StrPath | None = None,
    force: bool = False,
    db: StrPath = DEFAULT_DB,
    **keys: Any,
) -> Explored:
    """Walk every state that a learner can reach, and log the graph.

    `order` is "sampled" or "reshuffled"; by default the scenario's, or else sampled. The witness
    is saved to `witness`, or under a new name in the current folder.
    """
    loaded = Scenario.load(scenario, keys)
    order = order or ("reshuffled" if loaded.order(gradual=False) == "reshuffled" else "sampled")
    if order not in ("sampled", "reshuffled"):
        raise OlsimError("explore takes sampled or reshuffled order; for fixed orders, use sweep")
    if witness is not None:
        require_free(witness, force=force)
    plan = plan_run(loaded.vary({"order": order}), [learner])
    found, name, con = (
        explorer.explore(plan.conditions[0]),
        plan.cells[0].learner,
        loaded.universe.con,
    )
    with open_log(db, write=True) as log:
        exploration_id = write_exploration(log, plan, found)
    path = None
    if found.witness:
        document = witness_document(loaded, name, found.witness)
        path = str(save(document, witness, f"{loaded.name}-{name}-witness", force=force).absolute())
    finals: dict[tuple[Any, ...], float] = defaultdict(float)
    for state in found.states:
        if state.outcome:
            finals[state.hierarchy, state.lexicon, state.outcome] += state.probability
    return Explored(
        exploration_id,
        name,
        order,
        len(found.states),
        found.p_converge,
        found.outcomes,
        found.expected_forms,
        grammars=[
            {"hierarchy": Strata.of(h, con), "lexicon": lexicon, "outcome": o, "probability": p}
            for (h, lexicon, o), p in sorted(finals.items(), key=lambda final: -final[1])
        ],
        traps=[Strata.of(state.hierarchy, con) for state in found.states if state.trap],
        witness=path,
        witness_forms=list(found.witness.forms) if found.witness else None,
        notes=plan.notes,
    )
