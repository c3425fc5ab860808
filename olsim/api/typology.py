from dataclasses import dataclass
from typing import Any

from olsim.api.results import Strata
from olsim.ot.bits import each
from olsim.ot.erc import ErcTable
from olsim.ot.ranking.basis import skeletal_basis
from olsim.ot.ranking.bcd import bcd
from olsim.ot.ranking.rcd import rank
from olsim.ot.ranking.typology import subsets
from olsim.scenario import Scenario


@dataclass(frozen=True)
class Language:
    language: int
    """Its number, for `language=` and `--language`."""
    conditions: list[dict[str, Any]]
    """The Skeletal Basis of the rankings that give it: `w`, `l` and `text` for each ERC."""
    hierarchy: Strata
    """One of those rankings, by BCD."""
    mapping: dict[str, list[str]]
    """Each input's winners: one, or several with the same violations."""
    paradigm: list[dict[str, str]]
    """A system's words, one morpheme for each behaviour: `word`, `output` and `values`."""
    inventory: list[str]
    subset_of: list[int]
    """The languages whose inventories have all these forms and more."""
    same_inventory_as: list[int]


@dataclass(frozen=True)
class Typology:
    count: int
    inventories: int
    languages: list[Language]

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"languages": [vars(language) for language in self.languages]}


def typology(scenario: object, **keys: Any) -> Typology:
    """Every language of a scenario's system or tableaux. Arguments are as for `run`."""
    loaded = Scenario.load(scenario, keys)
    universe, found = loaded.universe, loaded.languages.typology
    con, system = universe.con, universe.system
    inventories = [universe.inventory(language.winners) for language in found]
    languages = []
    for i, (equal, larger) in enumerate(subsets(inventories)):
        winners, ercs = found[i]
        paradigm = []
        for word in system.paradigm(winners) if system else ():
            name, output = word.label.split(" → ")
            values = system.spelling.values(word.output) if system else ""
            paradigm.append({"word": name, "output": output, "values": values})
        languages.append(
            Language(
                i + 1,
                conditions=[
                    {"w": con.named(erc.w), "l": con.named(erc.l), "text": con.show_erc(erc)}
                    for erc in skeletal_basis(ercs)
                ],
                hierarchy=Strata.of(rank(ErcTable.of(ercs, len(con)), con, bcd(con)) or (), con),
                mapping={
                    tableau.input: [tableau.candidates[x] for x in each(best)]
                    for tableau, best in zip(universe.tableaux, winners, strict=True)
                },
                paradigm=paradigm,
                inventory=sorted(inventories[i]),
                subset_of=[j + 1 for j in each(larger)],
                same_inventory_as=[j + 1 for j in each(equal) if j != i],
            )
        )
    return Typology(len(languages), len(set(inventories)), languages)
