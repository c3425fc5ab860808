from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from olsim.cli import options
from olsim.cli.output import show, show_json, spell_as

if TYPE_CHECKING:
    from rich.tree import Tree

    from olsim.study.explain import Cause


def command(
    run_id: options.RunId,
    question: Annotated[
        list[str] | None,
        Argument(help='A ranking, "A >> B", or a morpheme and a feature. By default, everything.'),
    ] = None,
    at: Annotated[int | None, Option(help="The step to stop after; 0 is the start.")] = None,
    db: options.Db = options.DEFAULT_DB,
    json: options.Json = False,
    verbose: options.Verbose = 0,
) -> None:
    """Say why a feature is set, or why one constraint dominates another."""
    from olsim.api.explain import ask, explainer_of

    explainer = explainer_of(run_id, at, db)
    causes = ask(explainer, " ".join(question or ()))
    if json:
        show_json({"run_id": run_id, "explanations": list(map(asdict, causes))})
    else:
        spell_as(explainer.con.notation, explainer.con.names)
        show(*map(_tree, causes))
        if not causes:
            show("There is nothing to explain: no constraint dominates another.")


def _tree(cause: "Cause") -> "Tree":
    from rich.text import Text
    from rich.tree import Tree

    tree = Tree(Text.assemble(cause.text, (cause.when, "dim")))
    tree.children = list(map(_tree, cause.because))
    return tree
