from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from olsim.cli import options
from olsim.cli.keys import scenario_keys
from olsim.cli.output import near, note_some, show, show_json, spell_for, table
from olsim.cli.progress import working

if TYPE_CHECKING:
    from olsim.api.explore import Explored

_SHOWN = 10


def command(
    scenario: options.Scenario,
    learner: options.Learner,
    order: Annotated[
        Literal["sampled", "reshuffled"] | None,
        Option(help="Default: sampled, unless the scenario's order is reshuffled."),
    ] = None,
    witness: Annotated[
        Path | None, Option("--output", "-o", help="Where to save the way into a trap.")
    ] = None,
    force: options.Force = False,
    target: options.Target = None,
    language: options.Language = None,
    faithfulness: options.Faithfulness = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    apriori: options.Apriori = None,
    distribution: options.Distribution = None,
    settings: options.Set = None,
    db: options.Db = options.DEFAULT_DB,
    json: options.Json = False,
    verbose: options.Verbose = 0,
) -> None:
    """Walk every state that a learner can reach, for exact probabilities and traps."""
    from olsim.api.explore import explore
    from olsim.scenario import Scenario

    keys = scenario_keys(
        settings,
        target=target,
        language=language,
        faithfulness=faithfulness,
        sheet=sheet,
        encoding=encoding,
        apriori=apriori,
        distribution=distribution,
    )
    loaded = Scenario.load(scenario, keys)
    with working("exploring"):
        found = explore(loaded, learner, order=order, witness=witness, force=force, db=db)
    if json:
        show_json(found.as_dict())
        return
    con = loaded.universe.con
    spell_for(loaded)
    show(loaded.title, f"Faithfulness constraints: {con.show(con.faithfulness) or 'none'}\n")
    _show(found)
    note_some(found.notes, "--json")
    show(f"\nLogged in {db} as exploration {found.exploration_id}. Next: olsim report")


def _show(found: "Explored") -> None:
    from olsim.study.wording import exactly

    within = f" in {found.budget:,} forms" if found.budget else ""
    show(f"In {found.order} order, {found.learner} can reach {found.states:,} states{within}.")
    for outcome, probability in found.outcomes.items():
        name = "never ends" if outcome == "exhausted" and not found.budget else outcome
        show(f"  {name}: probability {exactly(probability)}")
    if found.expected_forms is not None:
        forms = f"{found.expected_forms:,.5g}"
        noun = "form" if forms == "1" else "forms"
        show(f"  A run that converges hears {forms} {noun} on average.")
    if found.p_overgenerate:
        show(f"  It converges and overgenerates with probability {exactly(found.p_overgenerate)}.")
    rows = [
        [exactly(grammar["probability"]), grammar["outcome"], _described(grammar)]
        for grammar in found.grammars[:_SHOWN]
    ]
    header = ["probability", "outcome", f"final grammar ({len(found.grammars):,} in all)"]
    show("", table(header, rows), "")
    if not found.witness:
        show("There are no traps: from every state it can come to rest.")
        return
    show(f"It cannot converge from {len(found.traps):,} of the states:")
    show(*(f"  {trap}" for trap in found.traps[:_SHOWN]))
    if len(found.traps) > _SHOWN:
        show("  …")
    way = "; ".join(found.witness_forms or ()) or "none, for it starts in one"
    show(
        f"The shortest way into such a trap: {way}.",
        f"To watch it: olsim run {near(found.witness)}",
    )


def _described(grammar: dict[str, Any]) -> str:
    from olsim.study.wording import extras

    return "\n".join(filter(None, [str(grammar["hierarchy"]), grammar["lexicon"], extras(grammar)]))
