"""Con: the named constraints, and the notation for rankings over them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, Self

from olsim.ot.bits import mask_of, members
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.errors import OlsimError, TooLargeError, unknown
from olsim.ot.hierarchy import Hierarchy, stratify

Notation = Literal["plain", "praat"]
"""How names are written. Praat's have backslash trigraphs."""

MAX_CONSTRAINTS = 2_000
_STRATA_KEPT = 4096

# OTSoft's convention, plus "Id (asp)" and "IDStr" but not "Idle".
_FAITHFULNESS = re.compile(r"(?i:f:|ident|faith|max|dep|\*?map)|(?i:id)(?![a-z])")
_DOMINATES = r">>|≫|»|\||>"
_FILLER = r"[\s,{}]"


@dataclass(frozen=True)
class Con:
    """The constraints of a problem. Constraint `i` is bit `i` of every set of constraints."""

    names: tuple[str, ...]
    faithfulness: int = 0
    fixed: tuple[Erc, ...] = ()
    """Rankings that hold a priori, each with a single W."""
    notation: Notation = "plain"
    """That of its names, and of the forms that go with it."""

    @classmethod
    def of(cls, names: Iterable[str], faithfulness: Iterable[str] | None = None) -> Self:
        """Unless the faithfulness constraints are given, they are told by their names."""
        con = cls(tuple(names))
        if not con.names:
            raise OlsimError("there are no constraints")
        if len(con) > MAX_CONSTRAINTS:
            raise TooLargeError(f"{len(con):,} constraints; the limit is {MAX_CONSTRAINTS:,}")
        for name, count in Counter(con.names).items():
            if not name.strip():
                raise OlsimError("a constraint has no name")
            if count > 1:
                raise OlsimError(f"two constraints are named '{name}'; rename one")
        if faithfulness is None:
            faithfulness = filter(_FAITHFULNESS.match, con.names)
        return replace(con, faithfulness=con.mask(faithfulness))

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def all(self) -> int:
        return (1 << len(self.names)) - 1

    @cached_property
    def markedness(self) -> int:
        return self.all & ~self.faithfulness

    @cached_property
    def fixed_table(self) -> ErcTable:
        return ErcTable.of(self.fixed, len(self))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: c for c, name in enumerate(self.names)}

    def index(self, name: str) -> int:
        if name not in self._positions:
            raise OlsimError(unknown("constraint", name, self.names))
        return self._positions[name]

    def mask(self, names: Iterable[str]) -> int:
        return mask_of(map(self.index, names))

    def named(self, constraints: int) -> list[str]:
        return [self.names[c] for c in members(constraints)]

    def strata(self, hierarchy: Hierarchy) -> list[list[str]]:
        return [self.named(stratum) for stratum in hierarchy]

    def show(self, constraints: int) -> str:
        return self._comma.join(self.named(constraints))

    def show_hierarchy(self, hierarchy: Hierarchy) -> str:
        shown = self._shown
        if len(shown) > _STRATA_KEPT:
            shown.clear()
        for stratum in hierarchy:
            if stratum not in shown:
                shown[stratum] = self.show(stratum)
        return " | ".join([shown[stratum] for stratum in hierarchy])

    @cached_property
    def _shown(self) -> dict[int, str]:
        """Strata as text, for a learner's hierarchies share most of theirs."""
        return {}

    def show_erc(self, erc: Erc) -> str:
        """As a condition in words, such as "A or B >> C"."""
        if not erc.l:
            return "any ranking"
        return f"{' or '.join(self.named(erc.w)) or 'nothing'} >> {', '.join(self.named(erc.l))}"

    def cells(self, erc: Erc) -> str:
        """As a row of a comparative tableau, such as "WeL"."""
        return "".join("eWL"[(erc.w >> c & 1) + 2 * (erc.l >> c & 1)] for c in range(len(self)))

    def parse_strata(self, text: str) -> tuple[int, ...]:
        """The sets of constraints in a text such as "A, B >> C" or "A B | C"."""
        strata = [0]
        seen = 0
        for token in self._tokens.finditer(unicodedata.normalize("NFC", text)):
            if token["dominates"]:
                strata.append(0)
            elif name := token["name"] or token["other"]:
                bit = 1 << self.index(self._typed.get(name, name))
                if bit & seen:
                    raise OlsimError(f"'{name}' appears twice in '{text}'")
                strata[-1] |= bit
                seen |= bit
        if not all(strata):
            raise OlsimError(f"'{text}' has an empty stratum; write it like 'A >> B, C >> D'")
        return tuple(strata)

    def parse_hierarchy(self, text: str) -> Hierarchy:
        """Constraints that the text leaves out go in a stratum at the bottom."""
        strata = self.parse_strata(text)
        return stratify([*strata, self.all & ~sum(strata)])

    def ranked(self, strata: Iterable[Iterable[str]]) -> Hierarchy:
        """The inverse of `strata`. Constraints that are left out go in a stratum at the bottom."""
        masks = list(map(self.mask, strata))
        placed = 0
        for mask in masks:
            if mask & placed:
                raise OlsimError(f"{self.show(mask & placed)} is in two strata of the hierarchy")
            placed |= mask
        return stratify([*masks, self.all & ~placed])

    def parse_erc(self, text: str) -> Erc:
        """Read a row of cells, "W e L", or a condition, "A or B >> C, D"."""
        if re.fullmatch(rf"(?i:[WLe]|{_FILLER})+", text):
            cells = re.sub(_FILLER, "", text).upper()
            if len(cells) != len(self):
                raise OlsimError(f"'{text}' has {len(cells)} cells for {len(self)} constraints")
            w, l = (mask_of(c for c, cell in enumerate(cells) if cell == x) for x in "WL")
            return Erc(w, l)
        strata = self.parse_strata(text)
        if len(strata) != 2:
            raise OlsimError(f"'{text}' is not an ERC; write it like 'W e L' or 'A or B >> C'")
        return Erc(*strata)

    def fixing(self, strata: Iterable[int]) -> Self:
        """With each of these sets of constraints fixed above the next."""
        added = [Erc(1 << c, low) for high, low in pairwise(strata) for c in members(high)]
        con = replace(self, fixed=(*self.fixed, *added))
        circle = con.all
        while free := circle & ~mask_of(
            c for erc in con.fixed if erc.w & circle for c in members(erc.l)
        ):
            circle &= ~free
        if circle:
            raise OlsimError(f"the fixed rankings of {con.show(circle)} contradict each other")
        return con

    @cached_property
    def _comma(self) -> str:
        return ", " if any(" " in name for name in self.names) else " "

    @cached_property
    def _typed(self) -> dict[str, str]:
        return {unicodedata.normalize("NFC", name): name for name in self.names}

    @cached_property
    def _tokens(self) -> re.Pattern[str]:
        # Names may hold spaces, commas and bars, so they are matched first, longest first.
        names = "|".join(map(re.escape, sorted(self._typed, key=len, reverse=True)))
        end = rf"(?={_FILLER}|{_DOMINATES}|$)"
        return re.compile(
            rf"(?P<name>{names}){end}|(?P<dominates>{_DOMINATES})|or{end}|{_FILLER}"
            rf"|(?P<other>.+?){end}"
        )
