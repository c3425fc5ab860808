"""Scenarios over segments, and feature systems too large to list."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import olsim
from olsim.ot.errors import OlsimError
from olsim.scenario import Scenario
from tests.segments import listing
from tests.segments.test_search import inputs, systems, tableau_and_listing

DEVOICING = {
    "segments": "ipa",
    "gen": {"change": ["voice"]},
    "constraints": {
        "*Voiced#": {"ban": ["+voice -sonorant", "#"]},
        "*Voiced": {"ban": "+voice -sonorant"},
        "Ident": {"ident": "voice"},
    },
}
WORDS = ["bat", "pat", "tap", "dap", "ada"]


def devoicing(**changes):
    return {"system": DEVOICING | changes, "overt": WORDS}


def marks(constraint, input, output, **gen):
    gen = {"change": ["voice"], "delete": True} | gen
    system = DEVOICING | {"gen": gen, "constraints": {"C": constraint}, "candidates": "all"}
    scenario = {"system": system, "inputs": [input, output]}
    return olsim.tableau(scenario, input).violations[output]["C"]


@pytest.mark.parametrize(
    ("constraint", "input", "output", "expected"),
    [
        ({"ban": ["-syllabic", "-syllabic"]}, "strap", "strap", 2),
        ({"ban": ["p t", "a"]}, "pataka", "pataka", 2),
        ({"ban": "+voice", "at": "final"}, "bad", "bad", 1),
        ({"ban": ["t", "t"], "in": "affix"}, "at-tt-t", "atttt", 1),
        ({"ban": "-syllabic", "in": "root", "at": "initial"}, "ta-√pa-ka", "tapaka", 1),
        ({"agree": "place", "among": ["+nasal", "-sonorant"]}, "anpampna", "anpampna", 1),
        ({"align": "+stress", "edge": "right"}, "pátaka", "pátaka", 4),
        ({"align": "+stress", "edge": "left", "in": "suffix"}, "pá-taká", "pátaká", 3),
        ({"ident": "voice", "at": "initial"}, "bad", "pat", 1),
        ({"ident": "voice", "in": "prefix"}, "da-√da-da", "tatata", 1),
        ({"max": True, "in": "root", "at": "final"}, "pat-ik", "pai", 1),
    ],
)
def test_templates(constraint, input, output, expected):
    assert marks(constraint, input, output) == expected


def test_positions_in_the_syllable():
    assert marks({"ident": "voice", "at": "onset"}, "badba", "pat.pa", syllables=True) == 2
    assert marks({"syllable": "no-complex-coda"}, "strapt", "strapt", syllables="C*V(C)(C)") == 1
    with pytest.raises(KeyError):
        marks({"syllable": "onset"}, "strap", "strap", syllables="(C)(C)V(C)")


@settings(max_examples=15)
@given(systems(), st.lists(inputs, min_size=2, max_size=3, unique=True))
def test_the_typology_is_that_of_all_rankings(table, texts):
    assume(len(table["constraints"]) < 5)
    listed = {text: tableau_and_listing(table, text)[2] for text in texts}
    expected = {
        tuple(tuple(sorted(name for name, _ in listing.optima(listed[t], r))) for t in texts): None
        for r in listing.rankings(table)
    }
    languages = olsim.typology({"system": table, "inputs": texts}).languages
    found = [
        tuple(tuple(sorted(n.partition(" (")[0] for n in language.mapping[t])) for t in texts)
        for language in languages
    ]
    assert set(found) == set(expected)


def test_basic_syllable_theory_has_twelve_languages():
    languages = olsim.typology("basic-syllables").languages
    outputs = {tuple(x.mapping[input][0] for input in ("a", "pak", "ppa")) for x in languages}
    assert len(languages) == 12
    assert outputs == {
        (onset, coda, stray)
        for onset in ("a", "ta", "∅")
        for coda, stray in [("pak", "pa"), ("pak", "pi.pa"), ("pa", "pa"), ("pa.ki", "pi.pa")]
    }


def test_dots_in_a_heard_form_choose_its_syllables():
    gen = Scenario.load("basic-syllables").universe.gen
    assert [m.candidate for m in gen.hear("paka", "paka").mappings] == ["pa.ka"]
    assert [m.candidate for m in gen.hear("paka", "pak.a").mappings] == ["pak.a"]


def test_restrictiveness_is_measured_on_all_short_strings(db):
    bcd, cd = olsim.run(devoicing(max_length=2), ["bcd", "cd"], db=db)
    strings = [x + y for x in ["", *"batpd"] for y in "batpd"]
    assert bcd.overgenerated == sum(not s.endswith(("b", "d")) for s in strings)
    assert cd.overgenerated == len(strings)
    assert "all 3,905 strings of up to 5" in Scenario.load(devoicing()).notes[0]


def test_the_stored_scenario_has_its_own_chart(tmp_path, db):
    (tmp_path / "words.txt").write_text("word\tcount\nbat\t3\ngap\t1\nɡap\t4\nčak\t1\n", "utf-8")
    system = DEVOICING | {"symbols": {"č": "tʃ"}, "max_length": 1}
    scenario = Scenario.load({"system": system, "overt": tmp_path / "words.txt"})
    (tmp_path / "words.txt").unlink()
    stored = Scenario.load(scenario.document)
    assert set(stored.document["system"]["segments"]) == set("batgpčk")
    for loaded in (scenario, stored):
        community = loaded.community()
        assert [datum.label for datum in community.meant] == ["bat", "gap", "čak"]
        assert community.frequencies == [3, 5, 1]
    assert olsim.verify(olsim.run(scenario, ["bcd"], db=db)[0].run_id, db=db) is None


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("pa", "pa from /pat/: deleting t needs gen.delete"),
        ("pata", "a is not in gen.insert"),
        ("pas", "changing t to s needs continuant in gen.change"),
    ],
)
def test_a_word_that_gen_cannot_reach_is_named_with_the_operation(output, message, db):
    scenario = {"system": DEVOICING, "languages": {"x": {"pat": output}}, "language": "x"}
    with pytest.raises(OlsimError, match=message):
        olsim.run(scenario, ["cd"], db=db)


def test_an_output_that_cannot_win_shows_as_a_conflict(db):
    scenario = {"system": DEVOICING, "languages": {"x": {"pat": "pad"}}, "language": "x"}
    (run,) = olsim.run(scenario, ["mrcd"], db=db)
    assert (run.outcome, run.conflict) == ("inconsistent", ["/pat/ pad ~ pat"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"gen": {"insert": ["a"]}}, "for ever at no cost"),
        ({"gen": {"change": ["voise"]}}, "gen.change: .*did you mean 'voice'"),
        ({"gen": {"syllables": "CVCC?"}}, "gen.syllables: give true, or a shape"),
        ({"gen": {"insert": ["a"]}, "candidates": "all"}, "gen.most_inserted"),
        ({"constraints": {"C": {"ban": "voice"}}}, "C.ban: give 'voice' a sign"),
        ({"constraints": {"C": {"ban": ["a", "#", "a"]}}}, "first or last"),
        ({"constraints": {"C": {"ban": "coda"}}}, "needs syllables"),
        ({"constraints": {"C": {"max": True, "tier": "a"}}}, "'max' has no 'tier'"),
        ({"max_length": 50}, "max_length: .*limit"),
    ],
)
def test_bad_systems_are_named(changes, message):
    with pytest.raises(OlsimError, match=message):
        Scenario.load(devoicing(**changes))


@pytest.mark.parametrize(
    ("learner", "too_few", "enough"),
    [("hg-gla", "contenders", "unbounded"), ("maxent", "unbounded", "all")],
)
def test_weights_get_enough_candidates_or_are_refused(learner, too_few, enough, db):
    with pytest.raises(OlsimError, match=f'set system.candidates = "{enough}"'):
        olsim.run(devoicing(candidates=too_few), [learner], db=db)
    (asked,) = olsim.run(devoicing(candidates=enough, max_length=1), [learner], budget=500, db=db)
    (run,) = olsim.run(devoicing(max_length=1), [learner], budget=500, db=db)
    assert run.accuracy > 0.7
    assert run.values == asked.values
    assert olsim.predict(run=run.run_id, db=db).scenario.universe.gen.candidates == enough


def test_fit_and_predict_give_bounded_candidates_their_share():
    assert olsim.fit(devoicing()).weights == olsim.fit(devoicing(candidates="all")).weights
    found = olsim.predict(devoicing(), values=1, strategy="MaximumEntropy", evaluation_noise=0)
    assert {p["output"] for p in found.predictions if p["input"] == "ada"} == {"ada", "ata"}
    assert "bad" in {p["output"] for p in found.predictions if p["input"] == "bat"}


def test_a_fitted_harmonic_grammar_beats_the_candidates_that_were_not_listed():
    scenario = devoicing() | {"overt": ["pat"], "inputs": ["pat", "bad"]}
    weights = olsim.fit(scenario, "hg").weights
    every = devoicing(candidates="all") | {"overt": ["pat"], "inputs": ["pat", "bad"]}
    found = olsim.predict(every, values=weights, strategy="LinearOT", evaluation_noise=0)
    assert [p["output"] for p in found.predictions if p["input"] == "pat"] == ["pat"]


def test_maxent_needs_a_limit_on_insertion():
    constraints = {"Dep": {"dep": True}}
    with pytest.raises(OlsimError, match=r"set gen\.most_inserted"):
        olsim.fit(devoicing(gen={"insert": ["a"]}, constraints=constraints))


def test_lfcd_knows_specific_constraints_whatever_is_tested(db):
    constraints = DEVOICING["constraints"] | {"Ident/first": {"ident": "voice", "at": "initial"}}
    scenario = devoicing(constraints=constraints) | {"overt": ["bat", "pat"], "test": ["tap"]}
    (run,) = olsim.run(scenario, ["lfcd"], db=db)
    assert run.hierarchy[1] == ["Ident/first"]


def features(length, **changes):
    return {
        "features": ["voice", "back"],
        "morphemes": {"root": length},
        "symbols": {"t": "--", "k": "-+", "d": "+-", "g": "++"},
        "gen": {"never": [["++", "++"]]},
        "constraints": {
            "*Voiced#": {"ban": "+voice", "at": "final"},
            "Agree": {"agree": "back"},
            "Left": {"align": "+back", "edge": "left"},
            "Id(voice)": {"ident": "voice"},
            "Id(back)": {"ident": "back"},
        },
        **changes,
    }


def test_a_feature_system_finds_the_contenders_that_it_would_list():
    listed = Scenario.load({"system": features(3)}).universe.tableaux
    searched = Scenario.load({"system": features(3, candidates="contenders")}).universe.tableaux
    for whole, part in zip(listed, searched, strict=True):
        contenders = [x for x in range(len(whole.candidates)) if whole.contenders >> x & 1]
        assert part.candidates == tuple(whole.candidates[x] for x in contenders)
        assert part.violations.tolist() == whole.violations[contenders].tolist()


def test_a_feature_system_too_large_to_list_still_learns(db):
    scenario = {"system": features(14), "overt": ["tdtdtdtdkgktdt", "dddddddddddddk"]}
    for run in olsim.run(scenario, ["bcd", "lfcd"], db=db):
        assert (run.outcome, run.hierarchy[0]) == ("converged", ["*Voiced#"])
        assert run.overgenerated is None
    assert olsim.typology({"system": features(14), "inputs": ["t" * 13 + "d"]}).count == 2


def test_a_legal_form_that_the_inputs_happen_to_miss_is_not_overgenerated(db):
    for language in (3, 5, 7):
        keys = {"says": "phonotactics", "language": language}
        (run,) = olsim.run("basic-syllables", ["restrictive"], db=db, **keys)
        assert run.overgenerated == 0
