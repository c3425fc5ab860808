from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from olsim.learners.base import Events
from olsim.learners.chance import Chance
from olsim.learners.events.ranking import Noted
from olsim.learners.mrcd import Mrcd
from olsim.ot.data import Datum
from olsim.ot.ranking.lfcd import generalizations, lfcd
from olsim.ot.ranking.rcd import Bias
from olsim.ot.tableau import Tableau


class Lfcd(Mrcd):
    """Low Faithfulness Constraint Demotion: MRCD that prefers specific, autonomous faithfulness.

    From Hayes (2004), whose algorithm ranks all the data at once; this one ranks the errors stored
    so far. It tells which constraint is more specific from the candidates of every input, heard or
    not, or from every single edit where inputs have no end. Bare ERCs have no violations, so for
    them that step is skipped.
    """

    class Options(Mrcd.Options):
        fixed_activate: bool = False
        """Whether a fixed ranking makes its higher constraint active. In OTSoft it does not."""

    options: Options

    def ignored(self, data: Sequence[Datum]) -> dict[str, str]:
        ignored = super().ignored(data)
        return ignored if self.con.fixed else ignored | {"fixed_activate": "no ranking is fixed"}

    def start(self, chance: Chance) -> Events:
        yield from super().start(chance)
        if self.con.faithfulness and not self._specimens:
            yield Noted("bare ERCs have no violations, so it cannot favour specific constraints")

    def bias(self, chance: Chance) -> Bias:
        # To a bias that is not told of them, fixed rankings are winner-loser pairs like any other.
        con = replace(self.con, fixed=()) if self.options.fixed_activate else self.con
        return lfcd(con, self._general)

    @cached_property
    def _general(self) -> dict[int, int]:
        return generalizations(self.con, self._specimens)

    @cached_property
    def _specimens(self) -> tuple[Tableau, ...]:
        return self.universe.gen.specimens()
