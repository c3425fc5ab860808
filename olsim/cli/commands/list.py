import tomllib

from olsim.cli import options
from olsim.cli.output import show, show_json, table


def command(json: options.Json = False) -> None:
    """List the bundled scenarios, the learners and the named queries."""
    from olsim import bundled
    from olsim.learners.registry import LEARNERS, find_learner
    from olsim.log.queries import named_queries

    lists = {
        "scenarios": {
            name: tomllib.loads(path.read_text(encoding="utf-8"))["title"]
            for name, path in bundled.scenarios().items()
        },
        "learners": {name: (find_learner(name).__doc__ or "").split("\n")[0] for name in LEARNERS},
        "queries": {
            name: summary + "".join(f" [{parameter}=]" for parameter in parameters)
            for name, summary, parameters in named_queries()
        },
    }
    if json:
        show_json(lists)
        return
    for heading, entries in lists.items():
        show(table([heading, ""], entries.items()), "")
