"""A run has converged only if each word beats every other output, and blames words only fairly."""

import duckdb
import pytest

import olsim
from olsim import Scenario
from olsim.learners.events.ranking import Failed, Noted
from olsim.sim.run.outcome import Outcome
from tests.lexical.support import learn

ASSUMING = ["cpr-lexical", "cpr", "cpr-online", "odl"]


def scenario(constraints, words, features=("f", "g"), **system):
    system |= {"features": list(features), "morphemes": {"root": 1, "suffix": 1}}
    return {"system": system | {"constraints": constraints}, "words": words}


# Nothing says whether the root or the suffix gives way.
TIED = scenario(
    {"Agree": {"agree": "round"}, "Id": {"ident": "round"}},
    {"sun-LOC": "[+][+]", "hill-LOC": "[-][-]"},
    ["round"],
)
# Only an input with +g, which Id(g)/+f keeps from becoming +f, can surface as [--].
NOT_OUTPUT_DRIVEN = scenario(
    {
        "*--": {"ban": "--"},
        "*g": {"ban": "+g"},
        "Id(g)/+f": {"ident": "g", "on": "+f"},
        "Id(g)": {"ident": "g"},
    },
    {"a-x": "[--][--]"},
)


@pytest.mark.parametrize("name", [*ASSUMING, "cpr-search"])
def test_a_word_that_ties_is_not_learned(name):
    result = learn(name, Scenario.load(TIED))
    assert result.state.halted == "failed"
    said = " ".join(event.describe(None) for event in result.of((Failed, Noted)))
    assert "[+][+] ties with [-][-]" in said or "[-][-] ties with [+][+]" in said


def test_by_default_words_get_cpr_and_cpr_search_and_a_tie_counts_against_accuracy(db):
    runs = olsim.run(TIED, db=db)
    assert [(run.learner, run.outcome) for run in runs] == [
        ("cpr", "failed"),
        ("cpr-search", "failed"),
    ]
    assert runs[0].accuracy == 0.5
    assert "(hill-LOC) and [+][+] (sun-LOC) conflict" in runs[1].notes[0]


@pytest.mark.parametrize("online", [False, True])
def test_search_learns_words_that_cannot_be_their_own_inputs(online):
    state = learn("cpr-search", Scenario.load(NOT_OUTPUT_DRIVEN), online=online).state
    assert not state.halted
    assert [entry[1] for entry in state.lexicon.table().values()] == ["+", "+"]


@pytest.mark.parametrize("name", ASSUMING)
def test_the_others_own_up_to_their_assumption(name):
    result = learn(name, Scenario.load(NOT_OUTPUT_DRIVEN))
    assert result.state.halted == "failed"
    (note,) = result.of(Noted)
    assert note.note.startswith("The system is not output-driven")


def test_a_learner_with_no_lexicon_is_said_to_test_something_else(db):
    runs = olsim.run(NOT_OUTPUT_DRIVEN, ["bcd"], db=db)
    assert any(note.startswith("A learner with no lexicon") for note in runs.notes)


@pytest.mark.parametrize("name", ["cpr", "cpr-search", "odl"])
def test_a_system_too_large_to_list_is_learned(name):
    constraints = {
        "*f#": {"ban": "+f", "at": "final"},
        "*g": {"ban": "+g"},
        "Id(f)": {"ident": "f"},
        "Id(g)": {"ident": "g"},
    }
    stem = "[--]" * 19
    words = {"a": f"{stem}[--]", "a-x": f"{stem}[+-][--]", "b-x": f"{stem}[--][--]"}
    large = scenario(constraints, words)
    large["system"]["morphemes"]["root"] = 20
    large["system"]["words"] = [["root"], ["root", "suffix"]]
    state = learn(name, Scenario.load(large)).state
    assert not state.halted
    assert state.lexicon.table()["a"].split(".")[-1].startswith("+")


def test_odl_fails_if_a_feature_that_it_left_unset_matters():
    constraints = {
        "*+-": {"ban": "+-"},
        "*fg": {"ban": ["+f", "+g"]},
        "Agree": {"agree": "g"},
        "Id(f)/+g": {"ident": "f", "on": "+g"},
        "Id(g)": {"ident": "g"},
    }
    (failed,) = learn("odl", Scenario.load(scenario(constraints, {"a-x": "[--][--]"}))).of(Failed)
    assert failed.reason.startswith("features that it left unset matter")


def test_a_summary_that_the_first_release_judged_wrongly_says_so(cli, db):
    olsim.sweep(TIED, ["cpr"], orders=1, jobs=1, summary_only=True, db=db)
    with duckdb.connect(db) as log:  # as format 1 has it, once migrated
        log.execute("UPDATE log_runs SET outcome = ?", [Outcome.converged.value])
        log.execute("UPDATE log_conditions SET settings = NULL")
    shown = " ".join(cli("replay", 1).stdout.split())
    assert "was logged as converged by olsim 0.1, wrongly" in shown
    assert "ties with" in shown
