"""Which of a scenario's keys an exploration obeys. It refuses the others, or notes them."""

from collections.abc import Iterator

from olsim.ot.errors import OlsimError
from olsim.scenario import Scenario
from olsim.scenario.effects import refuse_or_note

ORDERS = ("sampled", "reshuffled")

_IDLE = {
    "seed": "an exploration follows every draw",
    "probe_every": "an exploration scores only the states at which runs end",
    "test": "an exploration scores no test items",
}


def order_to_explore(scenario: Scenario, asked: str | None) -> str:
    """The order that was asked for, or else the scenario's if it can be explored, or sampled."""
    top = scenario.top
    if "stream" in top:
        raise top.error(
            "a stream has one order, so use olsim run, or sweep to shuffle it", "stream"
        )
    own = top.get("order", str, "sampled")
    if asked and "order" in top.overridden and asked != own:
        raise OlsimError(f"the order is given twice, as {asked} and as {own}")
    order = asked or (own if own in ORDERS or "order" in top.overridden else "sampled")
    if order not in ORDERS:
        raise OlsimError("explore takes sampled or reshuffled order; for fixed orders, use sweep")
    return order


def idle_keys(scenario: Scenario) -> list[str]:
    """A note for each key of the scenario that has no effect. One that was just set is refused."""
    top = scenario.top
    return [refuse_or_note(top, key, why) for key, why in _idle(scenario) if key in top]


def _idle(scenario: Scenario) -> Iterator[tuple[str, str]]:
    top = scenario.top
    yield from _IDLE.items()
    speakers = top.sections("speakers")
    if len(speakers) < 2:
        for key in ("rate", "onset"):
            yield key, "an exploration keeps no time, and one speaker takes every turn"
            if speakers and key in speakers[0] and "speakers" in top.overridden:
                yield "speakers", f"one speaker takes every turn, whatever its {key}"
