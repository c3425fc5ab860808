"""A scenario's data as a table, for the commands that analyse or export them."""

from collections.abc import Sequence
from dataclasses import replace

from olsim.ot.dataset import Dataset
from olsim.ot.readings import BareErc
from olsim.ot.tableau import Tableau
from olsim.ot.universe import Universe
from olsim.scenario.data import read_settings
from olsim.scenario.held_out import Item
from olsim.scenario.section import Section
from olsim.scenario.universe import Counted

_ONLY_CONTENDERS = (
    "The tableaux leave out harmonically bounded candidates. A constraint that does no work among "
    "the rest may still be what bounds them."
)
OWN_INPUTS = (
    "With no lexicon, each word is taken as its own input, so no alternation is accounted for. "
    "The learner cpr-search finds one."
)


def dataset_of(
    top: Section, universe: Universe, data: Counted, test: Sequence[Item] = ()
) -> Dataset:
    """Some data, with the scenario's settings and its base."""
    settings = read_settings(top, universe.con)
    observed: dict[Tableau, dict[str, float]] = {t: {} for t in _tableaux(universe, data, test)}
    if universe.gen.candidates != "all":
        settings = replace(settings, notes=(*settings.notes, _ONLY_CONTENDERS))
    if any(datum.word for datum, _ in data):
        settings = replace(settings, notes=(*settings.notes, OWN_INPUTS))
    ercs: dict[str, BareErc] = {}
    for datum, frequency in data:
        if len(datum.readings) > 1 and not datum.hidden:
            raise top.error(f"'{datum.label}' has several readings, which no table can hold")
        reading = datum.readings[0]
        if isinstance(reading, BareErc):
            ercs[reading.label] = reading
            continue
        form = reading.tableau.overt[reading.winner] if datum.hidden else reading.candidate
        heard = observed.setdefault(reading.tableau, {})
        heard[form] = heard.get(form, 0) + frequency
    return replace(
        settings,
        tableaux=tuple(observed),
        observed=tuple(observed.values()),
        ercs=tuple(ercs.values()),
    )


def _tableaux(universe: Universe, data: Counted, test: Sequence[Item]) -> list[Tableau]:
    """One for each input of the base, the data and the test, but no unasked-for strings."""
    segments = universe.segments
    base = () if segments and segments.stand_in.by_default else universe.tableaux
    tested = [item.tableau for item in test if item.tableau]
    heard = [datum.mappings[0].tableau for datum, _ in data if datum.mappings]
    ordered = [*heard, *base, *tested] if segments else [*base, *heard, *tested]
    # An output that cannot win is heard in a tableau of its own, which takes the input's place.
    chosen = {tableau.input: tableau for tableau in [*ordered, *heard]}
    return list(chosen.values())
