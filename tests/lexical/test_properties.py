"""The lexicon learners against brute force, on random systems and paradigms with gaps."""

from itertools import product

from hypothesis import given, settings

from olsim.learners.events.lexical import Fitted
from olsim.learners.events.ranking import Failed, Noted
from olsim.learners.lexical.output_driven import counterexample
from olsim.ot.erc import ErcTable
from olsim.ot.ranking.join import join
from tests.lexical.support import agrees, languages, learn, total, worlds

LEARNERS = ["cpr-lexical", "cpr", "cpr-online", "cpr-search", "odl"]
examples = settings(max_examples=60)


@examples
@given(languages(output_driven=True))
def test_what_cpr_concludes_is_true_of_some_lexicon_that_fits_the_target(language):
    world, target, words = language
    for name in ("cpr-lexical", "cpr", "cpr-online"):
        state = learn(name, world.scenario, words).before("defaults").state
        assert not state.halted
        assert all(erc.holds(total(target)) for erc in state.ercs)
        assert any(agrees(state.lexicon.table(), fit) for fit in world.lexica(target, words))


@examples
@given(languages(output_driven=True))
def test_what_odl_concludes_before_it_guesses_is_true_of_every_lexicon_that_fits(language):
    world, target, words = language
    result = learn("odl", world.scenario, words).before("induction")
    state = result.state
    assert all("ties with" in failure.reason for failure in result.of(Failed))
    assert all(erc.holds(total(target)) for erc in state.ercs)
    assert all(agrees(state.lexicon.table(), fit) for fit in world.lexica(target, words))


@examples
@given(languages(slips=True))
def test_a_learner_halts_or_gives_every_word(language):
    world, _, words = language
    for name in LEARNERS:
        state = learn(name, world.scenario, words).state
        assert state.halted or world.reproduces(state, words), name


@settings(max_examples=100)
@given(languages(slips=True))
def test_online_ends_where_batch_does_in_any_order(language):
    world, _, words = language
    batch = learn("cpr", world.scenario, sorted(words, key=lambda datum: datum.label))
    online = learn("cpr-online", world.scenario, words)
    assert online.state.halted == batch.state.halted
    if batch.before("defaults").state.halted:
        return  # the words contradict CPR's assumptions, and where that shows depends on the order

    def knowledge(state):
        basis = join([ErcTable.of(state.ercs, len(world.scenario.universe.con))])
        return state.lexicon.table(), basis, state.hierarchy

    assert knowledge(online.before("defaults").state) == knowledge(batch.before("defaults").state)
    assert knowledge(online.state) == knowledge(batch.state)


@settings(max_examples=20)
@given(languages(slips=True))
def test_hearing_words_again_changes_nothing(language):
    world, _, words = language
    for name in LEARNERS:
        assert learn(name, world.scenario, words * 2) == learn(name, world.scenario, words)


@settings(max_examples=100)
@given(languages(slips=True))
def test_search_finds_the_smallest_inventory_that_fits(language):
    world, _, words = language
    distinct = {repr(mapping): ranking for ranking, mapping in world.maps.items()}.values()
    sizes = [
        len(world.inventory(ranking)) for ranking in distinct if world.lexica(ranking, words, False)
    ]
    result = learn("cpr-search", world.scenario, words)
    if sizes:
        assert world.reproduces(result.state, words)
        learned = {len(world.inventory(r)) for r in world.refinements(result.state.hierarchy)}
        assert learned == {min(sizes)}
        assert len(result.of(Fitted)) == sizes.count(min(sizes))
    else:
        assert result.state.halted
        assert result.of(Noted)[-1].note.startswith("No grammar fits")


@examples
@given(worlds())
def test_output_drivenness_is_decided_exactly(world):
    def between(input, output):
        choices = [
            [unit for unit in range(4) if not (unit ^ o) & ~(i ^ o)]
            for i, o in zip(input, output, strict=True)
        ]
        return product(*choices)

    driven = all(
        output in mapping[shape, nearer] and (len(outputs) > 1 or len(mapping[shape, nearer]) == 1)
        for mapping in world.maps.values()
        for (shape, units), outputs in mapping.items()
        for output in outputs
        for nearer in between(units, output)
    )
    assert (counterexample(world.system, world.scenario.universe.con) is None) == driven
