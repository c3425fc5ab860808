"""Finding where words divide."""

import pytest

import olsim
from olsim.formats.paradigms import read_paradigm
from olsim.morphology.proposals import propose_cuts
from olsim.ot.systems.segments.ipa import ipa_inventory
from tests.suggest import problems
from tests.suggest.problems import table


def likeliest(rows):
    uncut = read_paradigm(rows)
    inventory = ipa_inventory(uncut.words())
    return propose_cuts(uncut, inventory)[0].table(uncut, inventory)


@pytest.mark.parametrize(
    ("rows", "headings", "first"),
    [
        (problems.HARMONY, "_ _-PL _-PL-LOC", "tol tol-mak tol-mak-ta"),
        (problems.NASAL_PREFIX, "_-bare mine-_", "pala- am-pala"),
        (table("A B", "mak ɡemakt|lor ɡelort|spil ɡespilt"), "_-A B-_-B.2", "mak- ɡe-mak-t"),
        (
            table("_-PL-A _-PL-B", "talisumo talisuka|penisumo penisuka|rotsumo rotsuka"),
            "_-PL-A _-PL-B",
            "tali-su-mo tali-su-ka",
        ),
        (table("A B", "pat pa-tsa|lok lo-ksa"), "_-A _-B", "pa-t pa-tsa"),
        (table("_ _-A-B", "pat pat-samu|lok lok-samu"), "_ _-A-B", "pat pat-sa-mu"),
    ],
)
def test_the_likeliest_cuts(rows, headings, first):
    cut = likeliest(rows)
    assert cut.headings == tuple(headings.split())
    assert cut.stems[0].words == tuple(first.split())


def scenario(gen, **constraints):
    rows = table("_ _-PL", "tal talan|mik mikan|pe peɡan|lo loɡan|su suɡan|. riɡan")
    system = {"segments": "ipa", "gen": gen, "constraints": constraints}
    return {"learners": ["cpr-search"], "paradigm": rows, "system": system}


def test_a_scenarios_own_constraints_choose_among_cuts(db):
    deleting = scenario({"delete": True}, Max={"max": True}, NoG={"ban": ["ɡ", "#"]})
    runs = olsim.run(deleting, db=db)
    assert runs[0].outcome == "converged"
    assert (runs[0].underlying["r3"], runs[0].underlying["r6"]) == ("peɡ", "riɡ")
    assert "The words were cut so that PL is -an." in runs.notes

    inserting = scenario({"insert": ["ɡ"]}, Dep={"dep": True}, NoVV={"ban": ["+syllabic"] * 2})
    runs = olsim.run(inserting, db=db)
    assert (runs[0].underlying["r3"], runs[0].underlying["r6"]) == ("pe", "ri")
    assert "The words were cut so that PL is -ɡan ~ -an." in runs.notes


def test_it_says_when_no_cuts_can_be_learned(db):
    runs = olsim.run(scenario({"delete": True}, Max={"max": True}), db=db)
    assert runs[0].outcome != "converged"
    assert any("No cuts were found" in note for note in runs.notes)
