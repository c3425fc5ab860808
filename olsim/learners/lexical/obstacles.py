"""What stands between some inputs and the words that they should give, in plain words."""

from collections.abc import Sequence
from typing import NamedTuple

from olsim.learners.lexical.spaces import Parts, Space
from olsim.ot.bits import each, lowest
from olsim.ot.con import Con
from olsim.ot.data import Word
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.rcd import minimal_conflict


class Obstacle(NamedTuple):
    """A rival that a word must beat."""

    word: Word
    input: str
    loser: str | None
    """None if Gen cannot make the word from the input."""
    erc: Erc | None
    """What it takes to beat the rival. A tie has neither Ws nor Ls."""

    @property
    def tie(self) -> bool:
        return self.erc == Erc(0, 0)

    def describe(self, con: Con) -> str:
        word = self.word.spelled
        if self.erc is None:
            return f"Gen cannot make {word} from {self.input}"
        if self.tie:
            return f"from {self.input}, {word} ties with {self.loser} under every ranking"
        if not self.erc.w:
            return f"from {self.input}, no constraint prefers {word} to {self.loser}"
        return f"from {self.input}, {word} beats {self.loser} only if {con.show_erc(self.erc)}"


def rivals(space: Space, word: Word, parts: Parts) -> list[Obstacle]:
    """The word against each other output, in its likeliest derivation from an input."""
    input = space.spell_input(parts)
    mappings = [derivation.mapping for derivation in space.winning(parts, word.output)]
    mappings = mappings or list(space.readings(parts, word.output))
    if not mappings:
        return [Obstacle(word, input, None, None)]
    tableau, winner = mappings[0]
    ercs = tableau.ercs(winner).ercs
    return [
        Obstacle(word, input, space.spell_output(parts, tableau, rival), ercs[rival])
        for rival in each(tableau.all)
        if tableau.overt[rival] != tableau.overt[winner]
    ]


def irreconcilable(space: Space, obstacles: Sequence[Obstacle], given: int) -> list[Obstacle]:
    """The fewest of them that no ranking overcomes while it meets the `given` rows."""
    for obstacle in obstacles:
        if obstacle.erc is None:
            return [obstacle]
    ercs = [*space.conditions.ercs(given), *(o.erc for o in obstacles if o.erc is not None)]
    hopeless = [o for o in obstacles if o.erc and o.erc.l and not o.erc.w]
    ties = [obstacle for obstacle in obstacles if obstacle.tie]
    rows = minimal_conflict(ErcTable.of(ercs, len(space.con)), space.con)
    first = given.bit_count()
    return hopeless[:1] or ties[:1] or [obstacles[row - first] for row in rows if row >= first]


def winner_instead(space: Space, word: Word, parts: Parts, hierarchy: Hierarchy) -> Obstacle:
    """The rival that a hierarchy does not rule out, for a word that it does not give."""
    obstacles = rivals(space, word, parts)
    tableau = space.tableau(parts)
    best = tableau and space.spell_output(parts, tableau, lowest(tableau.optima(hierarchy)))
    failing = [o for o in obstacles if o.erc is None or o.tie or not o.erc.holds(hierarchy)]
    return min(
        failing or obstacles, key=lambda obstacle: (not obstacle.tie, obstacle.loser != best)
    )


def mistake(space: Space, word: Word, parts: Parts, hierarchy: Hierarchy) -> str:
    return winner_instead(space, word, parts, hierarchy).describe(space.con)
