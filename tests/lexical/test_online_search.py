"""The search that needs no typology, and the online learner that uses it, against brute force."""

import pickle

from hypothesis import given, settings

import olsim
from olsim import Scenario
from olsim.learners.events.lexical import Recorded, Retracted
from olsim.learners.events.ranking import Erred, Revised
from olsim.learners.lexical.fitting import Problem
from olsim.learners.lexical.spaces import space_of
from olsim.learners.lexicon import Lexicon
from tests.lexical.support import Result, languages, learn


def steps(result):
    """For each word heard, what had happened before it and what it then caused."""
    events = result.before("best grammar").events
    starts = [i for i, event in enumerate(events) if isinstance(event, Recorded)]
    for start, end in zip(starts, [*starts[1:], len(events)], strict=True):
        yield Result(events[:start]), Result(events[start:end]), Result(events[:end])


def fitting(world, words):
    """Each distinct ranking that fits, with its lexica."""
    distinct = {repr(mapping): ranking for ranking, mapping in world.maps.items()}.values()
    found = {ranking: world.lexica(ranking, words, ties=False) for ranking in distinct}
    return {ranking: lexica for ranking, lexica in found.items() if lexica}


@settings(max_examples=60)
@given(languages(slips=True))
def test_after_each_word_it_gives_all_so_far_and_it_ends_where_the_batch_search_does(language):
    world, _, words = language
    online = learn("cpr-search", world.scenario, words, online=True)
    for heard, (_, _, after) in enumerate(steps(online), 1):
        if after.state.halted:
            assert not fitting(world, words[:heard])
        else:
            assert world.reproduces(after.state, words[:heard])
    batch = learn("cpr-search", world.scenario, words).state
    assert bool(online.state.halted) == bool(batch.halted)
    if not batch.halted:
        assert online.state.hierarchy == batch.hierarchy
        assert online.state.lexicon.table() == batch.lexicon.table()


@settings(max_examples=40)
@given(languages())
def test_it_repairs_as_little_as_it_can(language):
    world, _, words = language
    online = learn("cpr-search", world.scenario, words, online=True)
    for heard, (before, step, after) in enumerate(steps(online), 1):
        changed = {event.slot.morpheme for event in step.of(Retracted)}
        if not step.of(Erred):
            assert not changed
            assert not step.of(Revised)
        elif step.of(Revised) or len(changed) > 1:
            old = before.state.lexicon.table().items()
            lexica = [x for some in fitting(world, words[:heard]).values() for x in some]
            fewest = min(sum(lexicon[name] != entry for name, entry in old) for lexicon in lexica)
            assert len(changed) == fewest or after.state.halted


@settings(max_examples=60)
@given(languages(slips=True))
def test_a_conflict_is_real_and_needs_each_of_its_words(language):
    world, _, words = language
    lexicon = Lexicon.of([datum.word for datum in words], 2)
    conflict = Problem(space_of(world.scenario.universe), lexicon, trusting=False).conflict()
    assert (conflict is None) == bool(fitting(world, words))
    if conflict:
        guilty = [datum for datum in words if datum.word in conflict.words]
        assert not fitting(world, guilty)
        assert all(fitting(world, [d for d in guilty if d is not spared]) for spared in guilty)


def test_it_has_the_inventory_of_each_aspiration_language_in_any_order(db):
    some = [str(number) for number in range(1, 245, 9)]
    keys = {"languages": some, "orders": 2, "jobs": 1, "online": True, "db": db}
    summary = olsim.sweep("stress-length-aspiration", ["cpr-search"], **keys)["cpr-search"]
    assert summary.outcomes == {"converged": 2 * len(some)}
    assert summary.same_inventory == 2 * len(some)


def test_forms_with_no_morphemes_may_come_before_and_among_the_words(db):
    keys = {"online": True, "speakers.words.onset": 0, "orders": 8, "jobs": 1, "db": db}
    olsim.sweep("merchant-online", ["cpr-search"], **keys)
    ends = olsim.query("SELECT DISTINCT outcome, hierarchy, lexicon FROM runs", db=db)
    assert [end["outcome"] for end in ends] == ["converged"]


def test_a_lexicon_is_equal_and_hashes_alike_however_it_came_about():
    scenario = Scenario.load("final-devoicing")
    words = scenario.community(lexical=True).meant
    one, other = (learn("cpr", scenario, order).state.lexicon for order in (words, words[::-1]))
    assert one == other == pickle.loads(pickle.dumps(one))
    assert hash(one) == hash(other)
    assert one != learn("cpr", scenario, words).before("initial lexicon").state.lexicon
