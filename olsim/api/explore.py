from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from olsim.api import display
from olsim.api.strata import Strata
from olsim.experiment.explorations import write_exploration
from olsim.experiment.origin import origin_of
from olsim.formats.files import StrPath, require_free, sparing_inputs
from olsim.log.connection import DEFAULT_DB, open_log
from olsim.ot.con import Con
from olsim.report import notebook
from olsim.scenario import Scenario
from olsim.sim.explore import explorer, settings
from olsim.sim.explore.exploration import ExploredState, tidy
from olsim.sim.explore.saving import save, witness_document
from olsim.sim.sweep.plan import LearnerSpec, plan_run
from olsim.study.wording import percent


@dataclass(frozen=True)
class Explored:
    exploration_id: int
    learner: str
    order: str
    states: int
    p_converge: float
    outcomes: dict[str, float]
    """With no budget, `exhausted` is the probability of going round for ever."""
    expected_forms: float | None
    """To convergence, among the runs that converge."""
    grammars: list[dict[str, Any]]
    """Each final `hierarchy`, likeliest first, with its `lexicon`, `outcome` and `probability`,
    and with `overgenerated`, `extra_forms` and `same_mapping` as a run has them."""
    traps: list[Strata]
    witness: str | None
    """The path of a scenario that plays a shortest way into a trap, if there is a trap."""
    witness_forms: list[str] | None
    notes: list[str]
    budget: int | None
    """None if the runs were followed for as long as they take."""
    p_overgenerate: float | None
    """Of converging on a grammar that lets in extra forms. None if no input is left to test."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def _repr_html_(self) -> str:
        outcomes = [[name, percent(chance)] for name, chance in self.outcomes.items()]
        grammars = [
            [end["outcome"], percent(end["probability"]), str(end["hierarchy"]), end["lexicon"]]
            for end in self.grammars
        ]
        return notebook.html(
            display.records([self.learner, "probability"], outcomes),
            display.records(["outcome", "probability", "final grammar", ""], grammars),
            *display.noted(self.notes),
            notation=self.grammars[0]["hierarchy"].notation if self.grammars else "plain",
        )


@sparing_inputs()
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
    is saved to `witness`, or under a new name in the current folder. A budget counts if the
    scenario gives one, or if runs do not stop early.
    """
    origin = origin_of("explore", scenario, [learner], keys, order=order, db=db)
    loaded = Scenario.load(scenario, keys)
    asked = order
    order = settings.order_to_explore(loaded, asked)
    idle = settings.idle_keys(loaded.vary({"order": asked}) if asked else loaded)
    if witness is not None:
        require_free(witness, force=force)
    plan = plan_run(loaded.vary({"order": order}), [learner])
    found = explorer.explore(plan.conditions[0], budgeted="budget" in loaded.top)
    name = plan.planned[0].learner
    con = loaded.universe.con
    with open_log(db, write=True) as log:
        exploration_id = write_exploration(log, plan, found, origin)
    path = None
    if found.witness:
        document = witness_document(loaded, name, found.witness)
        path = str(save(document, witness, f"{loaded.name}-{name}-witness", force=force).absolute())
    return Explored(
        exploration_id,
        name,
        order,
        len(found.states),
        found.p_converge,
        found.outcomes,
        found.expected_forms,
        grammars=_grammars(found.states, con),
        traps=[Strata.of(state.hierarchy, con) for state in found.states if state.trap],
        witness=path,
        witness_forms=list(found.witness.forms) if found.witness else None,
        notes=[*plan.notes, *idle],
        budget=found.budget,
        p_overgenerate=found.p_overgenerate,
    )


def _grammars(states: list[ExploredState], con: Con) -> list[dict[str, Any]]:
    """Final states that differ only in what the learner has stored are one grammar."""
    alike = defaultdict(list)
    for state in states:
        if state.outcome:
            alike[state.hierarchy, state.lexicon, state.outcome].append(state)
    grammars: list[dict[str, Any]] = [
        {
            "hierarchy": Strata.of(first.hierarchy, con),
            "lexicon": first.lexicon,
            "outcome": first.outcome,
            "probability": tidy(sum(state.probability for state in (first, *others))),
            "overgenerated": first.overgenerated,
            "extra_forms": None if first.extra_forms is None else list(first.extra_forms),
            "same_mapping": first.same_mapping,
        }
        for first, *others in alike.values()
    ]
    return sorted(grammars, key=lambda grammar: -grammar["probability"])
