"""An event-sourced simulator of online learning in Optimality Theory."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_MODULES = {
    "api.run": ["run"],
    "api.replay": ["replay", "verify"],
    "api.query": ["query"],
    "api.rank": ["rank"],
    "api.export": ["export"],
    "api.join": ["join"],
    "api.explain": ["explain"],
    "api.typology": ["typology"],
    "api.tableau": ["tableau"],
    "api.sweep": ["sweep"],
    "api.explore": ["explore"],
    "api.hunt": ["hunt"],
    "api.report": ["write_report"],
    "api.plot": ["plot"],
    "learners.base": ["Learner"],
    "learners.events": ["Event"],
    "learners.options": ["Options"],
    "learners.error_driven": ["ErrorDriven"],
    "ot.errors": ["OlsimError"],
    "scenario": ["Scenario"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """Import each part when it is first used, so that the command line starts quickly."""
    if name not in _HOMES:
        raise AttributeError(f"module 'olsim' has no attribute '{name}'")
    return getattr(import_module(f"olsim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
