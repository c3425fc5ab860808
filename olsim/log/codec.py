"""How the fields of events and scores become typed, readable columns, and back."""

from collections.abc import Callable
from functools import lru_cache
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

import msgspec

from olsim.learners.events.shapes import fields
from olsim.log import numbers
from olsim.log.sql import declare
from olsim.ot.con import Con
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Constraints, Hierarchy, r_measure, s_measure

_PLAIN = {int: "BIGINT", float: "DOUBLE", str: "VARCHAR", bool: "BOOLEAN"}
_TEXTS_KEPT = 1 << 14

Convert = Callable[[Any], Any]


def _same(value: Any) -> Any:
    return value


class Column(NamedTuple):
    """An SQL type, and the conversions between a value and its JSON."""

    sql: str
    encode: Convert = _same
    decode: Convert = _same


class Codec:
    """Stores sets of constraints under their names, or else reads them as `numbers` stores them."""

    def __init__(self, con: Con, *, numbered: bool = False) -> None:
        self.con = con
        self._columns: dict[Any, Column] = {
            Constraints: Column("VARCHAR[]", con.named, con.mask),
            Erc: Column(
                'STRUCT("text" VARCHAR, w VARCHAR[], l VARCHAR[])',
                _encoded_once(self._erc),
                lambda erc: Erc(con.mask(erc["w"]), con.mask(erc["l"])),
            ),
            Hierarchy: Column(
                'STRUCT("text" VARCHAR, strata VARCHAR[][], r_measure BIGINT, s_measure BIGINT)',
                _encoded_once(self._hierarchy),
                lambda hierarchy: tuple(map(con.mask, hierarchy["strata"])),
            ),
        }
        if numbered:
            self._columns[Erc] = Column(numbers.ERC, decode=numbers.read_erc)
            self._columns[Hierarchy] = Column(numbers.HIERARCHY, decode=numbers.read_hierarchy)

    def column(self, kind: Any) -> Column:
        if kind not in self._columns:
            self._columns[kind] = self._derive(kind)
        return self._columns[kind]

    def columns(self, kind: type) -> dict[str, str]:
        """The SQL type of each column of a record."""
        return {name: self.column(hint).sql for name, hint in fields(kind).items()}

    def _derive(self, kind: Any) -> Column:
        origin = get_origin(kind)
        arguments = get_args(kind)
        if kind in _PLAIN:
            return Column(_PLAIN[kind])
        if origin is Literal:
            return self.column(type(arguments[0]))
        if origin in (UnionType, Union):
            (inner,) = (self.column(a) for a in arguments if a is not NoneType)
            return Column(inner.sql, _optional(inner.encode), _optional(inner.decode))
        if origin is tuple:
            item = self.column(arguments[0])
            return Column(
                f"{item.sql}[]",
                _same if item.encode is _same else lambda items: list(map(item.encode, items)),
                tuple if item.decode is _same else lambda items: tuple(map(item.decode, items)),
            )
        return self._record(kind)

    def _record(self, kind: Any) -> Column:
        parts = {name: self.column(hint) for name, hint in fields(kind).items()}

        def encode(record: Any) -> dict[str, Any]:
            return {name: part.encode(getattr(record, name)) for name, part in parts.items()}

        def decode(row: dict[str, Any]) -> Any:
            return kind(**{name: part.decode(row[name]) for name, part in parts.items()})

        return Column(f"STRUCT({declare(self.columns(kind))})", encode, decode)

    def _erc(self, erc: Erc) -> object:
        con = self.con
        return {"text": con.show_erc(erc), "w": con.named(erc.w), "l": con.named(erc.l)}

    def _hierarchy(self, hierarchy: Hierarchy) -> object:
        con = self.con
        return {
            "text": con.show_hierarchy(hierarchy),
            "strata": con.strata(hierarchy),
            "r_measure": r_measure(hierarchy, con.faithfulness),
            "s_measure": s_measure(hierarchy, con.faithfulness),
        }


@lru_cache(maxsize=8)
def codec(con: Con, *, numbered: bool = False) -> Codec:
    return Codec(con, numbered=numbered)


def _encoded_once(plain: Convert) -> Callable[[Any], msgspec.Raw]:
    return lru_cache(_TEXTS_KEPT)(lambda value: msgspec.Raw(msgspec.json.encode(plain(value))))


def _optional(convert: Convert) -> Convert:
    return _same if convert is _same else lambda value: None if value is None else convert(value)
