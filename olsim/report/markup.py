"""Filling in the templates. Everything that goes into one is escaped, unless it is `Markup`."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from olsim.report.notation import spelled
from olsim.report.tables import more
from olsim.study.wording import counted, listed, percent, span


@cache
def environment() -> Environment:
    made = Environment(
        loader=PackageLoader("olsim.report"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters |= {"counted": counted, "listed": listed, "commas": "{:,}".format}
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    made.globals |= {"asset": asset, "more": more, "percent": percent, "span": span}
    return made


def asset(name: str) -> Markup:
    """A stylesheet or script that ships with the templates."""
    return Markup((files("olsim.report") / "templates" / name).read_text(encoding="utf-8"))


def macro(template: str, name: str, *arguments: object, **named: object) -> Markup:
    module = environment().get_template(template).module
    return Markup(getattr(module, name)(*arguments, **named)).strip()


def _shown(value: object) -> object:
    """Text that must stay as it was typed, such as a command, is escaped before it comes here."""
    if type(value) is list:
        return list(map(_shown, value))
    return spelled(value) if type(value) is str else value
