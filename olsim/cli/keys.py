"""Options that set a scenario's keys."""

import tomllib
from typing import TYPE_CHECKING, Any

from olsim.ot.errors import OlsimError

if TYPE_CHECKING:
    from olsim.scenario import Scenario


def scenario_keys(settings: list[str] | None, **options: object) -> dict[str, Any]:
    """The keys from --set and from the named options that were given."""
    given = {key: value for key, value in options.items() if value is not None}
    return given | {key: parse_value(text) for key, text in map(split, settings or ())}


def load_if_given(scenario: str | None, keys: dict[str, Any]) -> "Scenario | None":
    from olsim.scenario import Scenario

    if scenario is None and keys:
        raise OlsimError("give the scenario that these settings are for")
    return None if scenario is None else Scenario.load(scenario, keys)


def parse_names(text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",")]


def parse_axes(settings: list[str] | None) -> dict[str, list[Any]]:
    """The keys and values from --vary."""
    return {key: parse_values(text) for key, text in map(split, settings or ())}


def split(setting: str) -> tuple[str, str]:
    key, equals, text = setting.partition("=")
    if not equals or not key.strip():
        raise OlsimError(f"cannot read '{setting}'; write it as KEY=VALUE")
    return key.strip(), text.strip()


def parse_value(text: str) -> Any:
    """A TOML value, or else plain text, so that words need no quotes."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def parse_values(text: str) -> list[Any]:
    """A TOML list, or values with commas between."""
    values = parse_value(text)
    return values if isinstance(values, list) else [parse_value(v.strip()) for v in text.split(",")]
