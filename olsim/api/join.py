from dataclasses import asdict, dataclass
from os import PathLike, fspath
from typing import Any

from olsim.formats.read import read_dataset
from olsim.formats.text import decoding
from olsim.ot.con import Con
from olsim.ot.dataset import Dataset
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.ranking import join as theory
from olsim.ot.ranking.evidence import Evidence
from olsim.ot.ranking.rcd import consistent


@dataclass(frozen=True)
class Join:
    constraints: list[str]
    ercs: list[dict[str, list[str]]]
    """`w` and `l` for each. If no source is consistent, one ERC with no W, which entails all."""
    inconsistent: list[str]
    """The sources that no ranking satisfies, which drop out."""
    notes: list[str]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def join(*sources: object, encoding: str | None = None) -> Join:
    """The ranking conditions that every source entails, with none redundant.

    Each source is a file of ERCs or of tableaux, rows, or a data frame. They must have the same
    constraints, in any order.
    """
    if not sources:
        raise OlsimError("give the sets of ERCs to join")
    names = [
        fspath(source) if isinstance(source, str | PathLike) else f"set {number}"
        for number, source in enumerate(sources, 1)
    ]
    with decoding(encoding) as decoder:
        datasets = list(map(read_dataset, sources))
    con = datasets[0].con
    tables = [_table(d, name, con, names[0]) for d, name in zip(datasets, names, strict=True)]
    ercs = theory.join(tables)
    return Join(
        list(con.names),
        [
            {"w": con.named(erc.w), "l": con.named(erc.l)}
            for erc in ([Erc(0, con.all)] if ercs is None else ercs)
        ],
        [name for name, table in zip(names, tables, strict=True) if not consistent(table)],
        [*decoder.notes, *(note for dataset in datasets for note in dataset.notes)],
    )


def _table(dataset: Dataset, name: str, con: Con, first: str) -> ErcTable:
    """A dataset's ERCs, with its columns in the order of the first source."""
    own = dataset.con
    for constraint in own.names:
        if constraint not in con.names:
            raise OlsimError(
                f"{name} must have the constraints of {first}: "
                + unknown("constraint", constraint, con.names)
            )
    if missing := con.all & ~con.mask(own.names):
        raise OlsimError(f"{name} lacks {con.show(missing)}, which {first} has; add blank columns")
    evidence = Evidence(dataset.over(con))
    if evidence.ambiguous:
        raise OlsimError(
            f"{name}: {evidence.ambiguous[0].label} has several parses; name the winning structure"
        )
    return ErcTable.of(set(evidence.ercs()), len(con))
