"""Grammars go to Praat and come back as they were, and behave there as they do here."""

import numpy as np
import pytest

import olsim
from olsim.formats.praat import STRATEGIES
from olsim.formats.read import read_dataset
from olsim.formats.trigraphs import readable

parselmouth = pytest.importorskip("parselmouth")
call = parselmouth.praat.call

GANG = """"ooTextFile"
"OTGrammar 2" <{strategy}> 0.01 3
"M\\s{{AX}}" 3 3 0  "*voiced
stop" 2.5 2.5 0.5  "*Coda" 2.4 2.4 1
1 1 2
1 "\\swb" 2  "\\swb" 0 1 1  "\\sw" 1 0 0
"""
VARIABLE = [
    ["", "", "", "A", "B", "C"],
    *(["x", "a", 70, 0, 1, 0], ["", "b", 30, 1, 0, 0]),
    *(["y", "c", 80, 0, 0, 1], ["", "d", 20, 0, 1, 0], ["", "e", 0, 1, 1, 0]),
]
FEET = [
    ["Input", "Output", "Frequency", "Hidden", "Trochee", "Iamb", "Left", "Right"],
    ["sss", "s S s", 2, "(s S) s", 1, 0, 0, 1],
    ["", "", "", "s (S s)", 0, 1, 1, 0],
    ["", "S s s", 0, "(S s) s", 0, 1, 0, 1],
    ["", "s s S", 0, "s (s S)", 1, 0, 1, 0],
    ["ss", "S s", 1, "(S s)", 0, 1, 0, 0],
    ["", "s S", 0, "(s S)", 1, 0, 0, 0],
]
TRIALS = 20_000


@pytest.fixture
def gang(tmp_path):
    def gang(strategy):
        (tmp_path / "gang.OTGrammar").write_text(GANG.format(strategy=strategy))
        return tmp_path / "gang.OTGrammar"

    return gang


def shares_in_praat(path, noise):
    parselmouth.praat.run("random_initializeWithSeedUnsafelyButPredictably (1)")
    outputs = call(parselmouth.read(str(path)), "To output Distributions", TRIALS, noise)
    return call(outputs, "To Matrix").values.ravel() / TRIALS


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_strategy_is_read_obeyed_and_written_back(gang, tmp_path, strategy):
    path = gang(strategy)
    theirs = shares_in_praat(path, 0)
    (prediction,) = olsim.rank(path).predictions()
    assert prediction["outputs"] == [[r"\swb", r"\sw"][theirs.argmax()]]
    olsim.export(path, tmp_path / "out.OTGrammar")
    assert parselmouth.read(str(tmp_path / "out.OTGrammar")) == parselmouth.read(str(path))
    dataset = read_dataset(tmp_path / "out.OTGrammar")
    assert (dataset.strategy, dataset.leak) == (strategy, 0.01)
    assert dataset.plasticities == {r"M\s{AX}": 0, "*voiced\nstop": 0.5}


def test_a_logged_run_keeps_the_files_settings(gang, tmp_path, db):
    (tmp_path / "gang.PairDistribution").write_text(
        r'"ooTextFile" "PairDistribution" 1 "\swb" "\swb" 1'
    )
    olsim.run(gang("HarmonicGrammar"), ["gla"], db=db, budget=50)
    olsim.export(None, tmp_path / "out.OTGrammar", run=1, db=db)
    dataset = read_dataset(tmp_path / "out.OTGrammar")
    assert (dataset.strategy, dataset.leak, dataset.values[0]) == ("HarmonicGrammar", 0.01, 3)
    assert dataset.values[2] < 2.4
    assert dataset.plasticities[r"M\s{AX}"] == 0


@pytest.mark.parametrize("learner", ["gla", "hg-gla", "maxent"])
def test_a_learned_grammar_behaves_in_praat_as_it_does_here(tmp_path, db, learner):
    olsim.run(VARIABLE, [learner], db=db, budget=400, fixed="A >> B")
    olsim.export(None, tmp_path / "g.OTGrammar", run=1, db=db)
    ranking = olsim.rank(run=1, db=db)
    ours = np.concatenate(list(map(ranking.grammar.distribution, ranking.dataset.tableaux)))
    theirs = shares_in_praat(tmp_path / "g.OTGrammar", ranking.grammar.noise)
    assert theirs == pytest.approx(ours, abs=0.015)


def test_names_are_drawn_on_the_screen_and_kept_in_json(cli, gang):
    path = gang("HarmonicGrammar")
    screen = cli("rank", path).stdout
    assert "\\" not in screen
    assert all(name in screen for name in ("Faithfulness: MAX", "*voiced stop", "/əb/"))
    found = cli.json("rank", path)
    assert found["faithfulness"] == [r"M\s{AX}"]
    assert found["predictions"][0]["outputs"] == [r"\sw"]


@pytest.mark.parametrize("text", [r"t\sw\ng", r"\ct\:f\->\sh", r"\bs\% \# ", r"n\|v\e'", r"\qq"])
def test_trigraphs_are_praats(text):
    script = f'writeInfo: backslashTrigraphsToUnicode$ ("{text}")'
    assert readable(text) == parselmouth.praat.run(script, capture_output=True)[1]


def test_rewards_stay_rewards(tmp_path):
    path = tmp_path / "g.OTGrammar"
    path.write_text(
        '"ooTextFile"\n"OTGrammar 1" <MaximumEntropy> 1 "A" 1 1 0 1 "x" 2 "a" 0 "b" -2\n'
    )
    dataset = read_dataset(path)
    ours = dataset.grammar().distribution(dataset.tableaux[0])
    assert shares_in_praat(path, 0) == pytest.approx(ours, abs=0.015)


def test_fractions_go_to_praat_only_where_their_order_is_enough(tmp_path):
    rows = [["", "", "", "A", "B"], ["x", "a", 0, 0.75, 0], ["", "b", 1, 0.5, 2]]
    olsim.export(rows, tmp_path / "g.OTGrammar")
    assert shares_in_praat(tmp_path / "g.OTGrammar", 0).tolist() == [0, 1]
    with pytest.raises(olsim.OlsimError, match="/x/ has fractional violations"):
        olsim.fit(rows, output=tmp_path / "h.OTGrammar")


@pytest.mark.parametrize("kind", ["Distributions", "Strings"])
def test_praat_learns_hidden_structure_from_the_overt_forms(tmp_path, kind):
    notes = olsim.export(FEET, tmp_path / "g.OTGrammar", hierarchy="Trochee >> Left >> Right")
    assert ".Distributions" in notes[-1]
    olsim.export(FEET, tmp_path / f"heard.{kind}")
    grammar = parselmouth.read(str(tmp_path / "g.OTGrammar"))
    heard = parselmouth.read(str(tmp_path / f"heard.{kind}"))
    parselmouth.praat.run("random_initializeWithSeedUnsafelyButPredictably (1)")
    if kind == "Strings":
        heard = call(heard, "To Distributions")
    # "S s" is part of other forms, and must not be taken for one of theirs.
    parses = call(grammar, "Get interpretive parse", "[S s]")
    assert parses.endswith(r"\-> (S s)")
    learning = 1, 2.0, "Symmetric all", 1.0, 2000, 0.1, 2, 0.1, "yes", 1, 0
    call([grammar, heard], "Learn from partial outputs", *learning)
    assert call([grammar, heard], "Get fraction correct", 1, 0, 200) == 1
    back = read_dataset(tmp_path / "g.OTGrammar", distribution=tmp_path / f"heard.{kind}")
    assert back.observed == ({"[s S s]": 2}, {"[S s]": 1})


def test_pairs_name_candidates_in_full_or_are_refused(tmp_path):
    with pytest.raises(olsim.OlsimError, match=r"several parses.*\.Distributions"):
        olsim.export(FEET, tmp_path / "p.PairDistribution")
    clear = [FEET[0], *FEET[-2:]]
    olsim.export(clear, tmp_path / "g.OTGrammar")
    olsim.export(clear, tmp_path / "g.PairDistribution")
    both = [parselmouth.read(str(tmp_path / f"g.{x}")) for x in ("OTGrammar", "PairDistribution")]
    assert call(both, "Get fraction correct", 0, 100) == 1


@pytest.mark.parametrize("noise", [0, 2])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_predict_gives_praats_output_distributions_on_a_random_grammar(tmp_path, strategy, noise):
    random = np.random.default_rng([STRATEGIES.index(strategy), noise])
    names = list("ABCDE")
    scenario = {
        "constraints": names,
        "strategy": strategy,
        "values": dict(
            zip(names, random.uniform(-1, 4, len(names)).round(2).tolist(), strict=True)
        ),
        "tableaux": [
            {"input": f"in{i}", "candidates": {f"out{j}": row for j, row in enumerate(rows)}}
            for i, rows in enumerate(random.integers(0, 3, (3, 4, len(names))).tolist())
        ],
    }
    path = tmp_path / "random.OTGrammar"
    olsim.export(scenario, path)
    ours = [row["predicted"] for row in olsim.predict(path, evaluation_noise=noise).predictions]
    assert ours == pytest.approx(shares_in_praat(path, noise), abs=0.015)


def test_an_explanation_draws_names_too(cli, tmp_path):
    grammar = r'"OTGrammar" 2 "M\s{AX}" 1 1 "*t\sw" 1 1 0 1 "x" 2 "a" 1 0 "b" 0 1'
    (tmp_path / "g.OTGrammar").write_text(f'"ooTextFile" {grammar}')
    (tmp_path / "g.PairDistribution").write_text('"ooTextFile" "PairDistribution" 1 "x" "a" 1')
    cli("run", "g.OTGrammar", "-l", "cd")
    assert "needs *tə >> MAX" in cli("explain", 1).stdout
