"""The grammar that a scenario states, for commands that learn none."""

from typing import Literal

from olsim.learners.options import EVALUATION_NOISE, Amount, initial_hierarchy
from olsim.ot.con import Con
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.strata import Stratified
from olsim.ot.grammars.strategies import with_values
from olsim.ot.grammars.weighted import MAXENT
from olsim.scenario.data import read_settings
from olsim.scenario.section import Section

GIVEN = "as given"
"""The origin of a grammar that was not learned."""
VALUE_KEYS = ("values", "strategy", "evaluation_noise")


def stated_grammar(top: Section, con: Con) -> Grammar | None:
    """From its `values`, or from an `initial` or `target` that was set for the occasion."""
    settings = read_settings(top, con)
    as_in_praat = settings.notation == "praat"
    ties = top.get("ties", Literal["conflict", "pool"], "pool" if as_in_praat else "conflict")
    pooled = ties == "pool"
    if "initial" in top.overridden:
        with top.at("initial"):
            return Stratified(initial_hierarchy(top.get("initial", str), con), pooled)
    if settings.values and "target" not in top.overridden:
        usual = 0.0 if settings.strategy in MAXENT else EVALUATION_NOISE
        noise = top.get("evaluation_noise", Amount, usual)
        return with_values(settings.strategy, settings.values, noise, pooled=pooled)
    if "target" in top.overridden:
        with top.at("target"):
            return Stratified(con.parse_hierarchy(top.get("target", str)), pooled)
    return None
