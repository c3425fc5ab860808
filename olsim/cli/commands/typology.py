from typing import TYPE_CHECKING, Annotated

from typer import Option

from olsim.cli import options
from olsim.cli.keys import scenario_keys
from olsim.cli.output import note, show, show_json, spell_for, table

if TYPE_CHECKING:
    from olsim.api.typology import Language

_LANGUAGES_SHOWN = 30
_ITEMS_SHOWN = 8


def command(
    scenario: options.Scenario,
    language: Annotated[int | None, Option(help="Show one language in full.")] = None,
    whole: Annotated[bool, Option("--all", help="List every language.")] = False,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    apriori: options.Apriori = None,
    settings: options.Set = None,
    json: options.Json = False,
    verbose: options.Verbose = 0,
) -> None:
    """List every language of a system or a set of tableaux."""
    from olsim.api.typology import typology
    from olsim.ot.errors import OlsimError
    from olsim.scenario import Scenario

    keys = scenario_keys(settings, sheet=sheet, encoding=encoding, apriori=apriori)
    loaded = Scenario.load(scenario, keys)
    found = typology(loaded)
    if language is not None and not 1 <= language <= found.count:
        raise OlsimError(f"the typology's languages are numbered from 1 to {found.count}")
    spell_for(loaded)
    note(loaded.notes)
    if json:
        show_json(found.as_dict())
    elif language:
        _show_language(found.languages[language - 1])
    else:
        shown = found.languages if whole else found.languages[:_LANGUAGES_SHOWN]
        rows = [
            (str(x.language), _conditions(x), _some(x.inventory), _some(x.subset_of)) for x in shown
        ]
        show(table(["language", "ranking conditions", "inventory", "subset of"], rows, lines=True))
        show(f"\n{found.count:,} languages, with {found.inventories:,} distinct inventories.")
        if len(shown) < found.count:
            show(f"These are the first {len(shown)}; --all lists the rest.")
        show("--language N shows one in full.")


def _show_language(language: "Language") -> None:
    show(f"Language {language.language}: {language.hierarchy}", _conditions(language), "")
    if language.paradigm:
        show(table(["word", "output", "values"], [list(w.values()) for w in language.paradigm]))
    else:
        show(table(["input", "output"], [(i, ", ".join(o)) for i, o in language.mapping.items()]))
    show(f"\nInventory: {', '.join(language.inventory)}")
    for label, others in (
        ("A subset of", language.subset_of),
        ("The same as", language.same_inventory_as),
    ):
        if others:
            show(f"{label} that of: {', '.join(map(str, others))}")


def _conditions(language: "Language") -> str:
    return "\n".join(condition["text"] for condition in language.conditions) or "any ranking"


def _some(items: list[str] | list[int]) -> str:
    more = f" … ({len(items)} in all)" if len(items) > _ITEMS_SHOWN else ""
    return ", ".join(map(str, items[:_ITEMS_SHOWN])) + more
