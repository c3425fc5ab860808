from functools import cached_property

from olsim.learners.base import Events
from olsim.learners.chance import Chance
from olsim.learners.events.ranking import Noted
from olsim.learners.mrcd import Mrcd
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

    def start(self, chance: Chance) -> Events:
        yield from super().start(chance)
        if self.con.faithfulness and not self._specimens:
            yield Noted("bare ERCs have no violations, so it cannot favour specific constraints")

    def bias(self, chance: Chance) -> Bias:
        return lfcd(self.con, self._general)

    @cached_property
    def _general(self) -> dict[int, int]:
        return generalizations(self.con, self._specimens)

    @cached_property
    def _specimens(self) -> tuple[Tableau, ...]:
        return self.universe.gen.specimens()
