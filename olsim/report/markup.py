"""Filling in the templates. Everything that goes into one is escaped, unless it is `Markup`."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from olsim.report.tables import more
from olsim.study.wording import counted, listed, percent, span


@cache
def environment() -> Environment:
    made = Environment(
        loader=PackageLoader("olsim.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters |= {"counted": counted, "listed": listed, "commas": "{:,}".format}
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    made.globals |= {"asset": asset, "more": more, "percent": percent, "span": span}
    return made


def asset(name: str) -> Markup:
    """A stylesheet or script that ships with the templates."""
    return Markup((files("olsim.report") / "templates" / name).read_text(encoding="utf-8"))


def macro(template: str, name: str, *arguments: object) -> Markup:
    return Markup(getattr(environment().get_template(template).module, name)(*arguments)).strip()
