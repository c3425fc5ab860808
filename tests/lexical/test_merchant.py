"""The worked cases of Merchant (2008), and every language of his systems."""

from itertools import takewhile

import pytest

import olsim
from olsim import Scenario
from olsim.learners.events import lexical
from olsim.learners.events.ranking import Noted
from olsim.learners.lexical.cpr_lexical import CprLexical
from tests.lexical.support import Result, learn

TABLE_2_10 = {"pa": "?-", "baa": "??", "tá": "+-", "dáa": "++", "ka": "--", "sá": "?-", "záa": "??"}
TABLE_3_16 = dict(zip(TABLE_2_10, ["?-?", "??-", "+-+", "++-", "---", "?-?", "??-"], strict=True))


def before_any_pair(result):
    return Result(list(takewhile(lambda e: not isinstance(e, lexical.Tested), result.events))).state


class TestSection23:
    scenario = Scenario.load("merchant-2-3")

    def test_non_alternation_gives_table_2_10(self):
        assert before_any_pair(learn("cpr-lexical", self.scenario)).lexicon.table() == TABLE_2_10

    def test_pasa_and_tasa_give_table_2_20(self):
        learner = CprLexical(self.scenario.universe)
        notes = learner.notebook(before_any_pair(learn("cpr-lexical", self.scenario)))
        labels = [form.word.label for form in notes.forms]
        pair = labels.index("pa-sá → pa.sá"), labels.index("tá-sá → tá.sa")
        tested, assigned = learner.examine(notes, pair)
        assert list(map(str, tested.unset)) == ["pa stress", "sá stress"]
        assert (tested.consistent, tested.count) == (("--", "-+"), 4)
        assert (str(assigned.slot), assigned.value) == ("pa stress", "-")

    def test_tries_24_local_lexica_and_needs_no_default(self):
        result = learn("cpr-lexical", self.scenario)
        assert sum(tested.count for tested in result.of(lexical.Tested)) == 24
        assert "?" not in "".join(result.before("defaults").state.lexicon.table().values())


class TestL1:
    scenario = Scenario.load("merchant-l1")

    def test_non_alternation_gives_table_3_16(self):
        assert before_any_pair(learn("cpr", self.scenario)).lexicon.table() == TABLE_3_16

    def test_without_the_join_only_one_more_feature_is_set(self):
        lexicon = learn("cpr-lexical", self.scenario).before("defaults").state.lexicon
        assert lexicon.table() == TABLE_3_16 | {"záa": "?+-"}

    def test_table_3_17_overlooks_a_ranking_in_which_pa_is_stressed(self):
        con, system = self.scenario.universe.con, self.scenario.universe.system
        ranking = con.parse_hierarchy(
            "WSP *[+s,-l,-a] | Id(a) | *V: NoAsp | Id(s) | MR | ML | Id(l)"
        )

        def output(*input):
            tableau = system.tableau(system.shapes[0], tuple(map(system.features.unit, input)))
            return [c for i, c in enumerate(tableau.candidates) if tableau.optima(ranking) >> i & 1]

        assert output("+--", "++-") == ["pa.káa"]
        assert output("+-+", "++-") == ["pʰá.ka"]

    @pytest.mark.parametrize("name", ["cpr", "cpr-online"])
    def test_the_join_sets_the_length_of_baa_but_not_the_stress_of_zaa(self, name):
        result = learn(name, self.scenario)
        more = {"pa": "--?", "baa": "-+-", "sá": "+-?", "záa": "?+-"}
        assert result.before("defaults").state.lexicon.table() == TABLE_3_16 | more
        assert result.state.halted == "failed"

    def test_search_finds_l1_and_l2_and_keeps_l1(self):
        scenario = Scenario.load("merchant-l1-l2")
        universe, result = scenario.universe, learn("cpr-search", scenario)
        l1, l2 = (
            universe.winners(universe.con.parse_hierarchy(target))
            for target in scenario.document["sweep"]["target"]
        )
        found = {universe.winners(e.hierarchy): e.paradigm for e in result.of(lexical.Fitted)}
        assert found == {l1: 12, l2: 36}
        assert universe.winners(result.state.hierarchy) == l1
        assert not result.of(Noted)


def sweep(system, learners, db):
    return olsim.sweep(system, learners, languages="all", orders=1, jobs=1, db=db)


@pytest.mark.parametrize("system", ["stress-length", "stress-length-long-roots"])
def test_every_learner_learns_the_whole_mapping_of_all_24(system, db):
    learners = ["cpr-lexical", "cpr", "cpr-online", "cpr-search", "odl"]
    result = sweep(system, learners, db)
    for name in learners:
        assert result[name].outcomes["converged"] == 24
        assert (result[name].reproduces_data, result[name].same_mapping) == (24, 24)


def test_the_244_languages_with_aspiration(db):
    expected = {"cpr-lexical": 194, "cpr": 198, "cpr-search": 244, "odl": 235}
    result = sweep("stress-length-aspiration", list(expected), db)
    assert {name: result[name].reproduces_data for name in expected} == expected
    assert {name: result[name].outcomes["converged"] for name in expected} == expected
    assert result["cpr-search"].same_inventory == 244
    assert len(olsim.query("FROM notes WHERE note LIKE '%fit equally well%'", db=db)) == 36
