from dataclasses import dataclass
from typing import Any

from olsim.api import display
from olsim.api.strata import Strata
from olsim.ot.bits import each
from olsim.ot.con import Con
from olsim.ot.erc import Erc
from olsim.ot.ranking.basis import skeletal_basis
from olsim.ot.ranking.rankers import by_bcd
from olsim.ot.ranking.typology import subsets
from olsim.ot.universe import Universe, Winners
from olsim.report import notebook
from olsim.scenario import Scenario
from olsim.scenario.effects import refuse_learning_keys
from olsim.study.wording import listed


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

    def _repr_html_(self) -> str:
        rows = [
            [
                language.language,
                "; ".join(erc["text"] for erc in language.conditions) or "any ranking",
                listed(language.inventory),
                listed(list(map(str, language.subset_of))) if language.subset_of else "",
            ]
            for language in self.languages
        ]
        header = ["language", "ranking conditions", "inventory", "subset of"]
        notation = self.languages[0].hierarchy.notation if self.languages else "plain"
        return notebook.html(display.records(header, rows), notation=notation)


def typology(scenario: object, **keys: Any) -> Typology:
    """Every language of a scenario's system or tableaux. Arguments are as for `run`."""
    loaded = Scenario.load(scenario, keys)
    refuse_learning_keys(loaded)
    universe = loaded.universe
    found = loaded.languages.typology
    inventories = [universe.inventory(language.winners) for language in found]
    languages = []
    for i, (equal, larger) in enumerate(subsets(inventories)):
        winners, ercs = found[i]
        languages.append(
            Language(
                i + 1,
                conditions=[_condition(erc, universe.con) for erc in skeletal_basis(ercs)],
                hierarchy=Strata.of(by_bcd(ercs, universe.con), universe.con),
                mapping=_mapping(universe, winners),
                paradigm=_paradigm(universe, winners),
                inventory=sorted(inventories[i]),
                subset_of=[j + 1 for j in each(larger)],
                same_inventory_as=[j + 1 for j in each(equal) if j != i],
            )
        )
    return Typology(len(languages), len(set(inventories)), languages)


def _condition(erc: Erc, con: Con) -> dict[str, Any]:
    return {"w": con.named(erc.w), "l": con.named(erc.l), "text": con.show_erc(erc)}


def _mapping(universe: Universe, winners: Winners) -> dict[str, list[str]]:
    return {
        tableau.input: [tableau.candidates[x] for x in each(best)]
        for tableau, best in zip(universe.tableaux, winners, strict=True)
    }


def _paradigm(universe: Universe, winners: Winners) -> list[dict[str, str]]:
    system = universe.system
    if system is None:
        return []
    return [
        {"word": word.name, "output": word.spelled, "values": system.spelling.values(word.output)}
        for word in system.paradigm(winners)
    ]
