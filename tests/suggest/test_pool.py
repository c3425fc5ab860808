"""The pool's arrays must count marks as the evaluator does for the constraints that are written."""

from hypothesis import given, settings
from hypothesis import strategies as st

from olsim.ot.systems.segments.forms import AFFIX, ROOT, Morph
from olsim.ot.systems.segments.ipa import ipa_inventory
from olsim.ot.systems.segments.operations import Operations
from olsim.ot.systems.segments.paths import BestPaths
from olsim.suggest.grammar import build_system
from olsim.suggest.pool import Pool
from olsim.suggest.rivals import Processes

WORDS = ["pata", "bidu", "sumo", "niʃ", "lær", "kaŋɡe"]
INVENTORY = ipa_inventory(WORDS)
POOL = Pool(
    INVENTORY, [*map(INVENTORY.read, WORDS)], [*map(INVENTORY.read, ["bid", "nʃsu", "aæp"])]
)
GEN = Operations(("voice", "back"), True, (INVENTORY.segment("i"),))
GENERAL = POOL.faithfulness.stock(GEN).general

strings = st.lists(st.integers(0, len(INVENTORY) - 1), min_size=1, max_size=3).map(tuple)
constraints = st.lists(st.integers(len(GENERAL), len(POOL.order) - 1), max_size=6)


@settings(max_examples=40)
@given(strings, strings, constraints, st.randoms(use_true_random=False))
def test_the_pool_never_prefers_a_rival_to_the_evaluators_optimum(root, affix, chosen, chance):
    ranking = list(dict.fromkeys([*chosen, *GENERAL]))
    chance.shuffle(ranking)
    _, system = build_system(GEN, list(map(POOL.suggestion, ranking)), INVENTORY)
    input = (Morph(ROOT, root), Morph(AFFIX, affix))
    optima = BestPaths(system, range(len(ranking))).of(input)

    processes = Processes(optima, INVENTORY)
    processes.gen = GEN
    for rival in [*processes.overapplied(optima[0]), *processes.underapplied(optima[0])]:
        signs = POOL.preferences(POOL.contrast(optima[0], rival))[ranking]
        deciding = next((sign for sign in signs if sign), 0)
        assert deciding == (0 if rival in optima else 1)


def test_each_constraint_has_a_name_of_its_own():
    names = [POOL.suggestion(c).name for c in range(len(POOL.order))]
    assert len(set(names)) == len(names)
