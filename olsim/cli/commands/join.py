from pathlib import Path
from typing import Annotated

from typer import Argument

from olsim.cli import options
from olsim.cli.output import note, show, show_json


def command(
    files: Annotated[list[Path], Argument(help="ERCs or tableaux, over the same constraints.")],
    encoding: options.Encoding = None,
    json: options.Json = False,
    verbose: options.Verbose = 0,
) -> None:
    """Find the ranking conditions that all the files entail: their join."""
    from olsim.api.join import join
    from olsim.ot.con import Con
    from olsim.ot.erc import Erc

    joined = join(*files, encoding=encoding)
    if json:
        show_json(joined.as_dict())
        return
    note(
        [
            *joined.notes,
            *(f"{name} is inconsistent, so it drops out." for name in joined.inconsistent),
        ]
    )
    con = Con.of(joined.constraints)
    if len(joined.inconsistent) == len(files):
        show("No ranking satisfies any of the files.")
    elif not joined.ercs:
        show("The files have no ranking condition in common.")
    else:
        show(*(con.show_erc(Erc(con.mask(e["w"]), con.mask(e["l"]))) for e in joined.ercs))
