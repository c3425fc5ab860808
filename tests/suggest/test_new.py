"""From a table of bare words to a scenario that the learner learns."""

import csv
import tomllib
from random import Random

import pytest

import olsim
from olsim import OlsimError
from tests.suggest import problems
from tests.suggest.problems import DEVOICING, table


@pytest.fixture
def suggest(tmp_path, db):
    """The draft for some rows, with the run on it and what that says in the gaps."""

    def run(source, **options):
        draft = olsim.new(tmp_path / "draft", source, force=True, **options)
        (learned,) = olsim.run(draft.path, db=db)
        rows = olsim.predict(draft.path, db=db).predictions
        gaps = {
            r["input"]: r["output"] for r in rows if r["observed"] is None and r["predicted"] == 1
        }
        return draft, learned, gaps

    return run


def save(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.mark.parametrize(
    ("rows", "markedness", "gaps"),
    [
        (DEVOICING, ["*[-son +voice]#"], {"r12": "tup"}),
        (problems.EPENTHESIS, ["*[+strid][+strid]", "Agree(voice)/[-son]"], {"r13": "kos"}),
        (problems.HARMONY, ["Agree(back)"], {"r8-PL": "punmak", "r9-PL-LOC": "nesmekte"}),
        (problems.NASAL_PREFIX, ["Agree(place)/C"], {"mine-r9": "aŋkemi"}),
        (problems.HIATUS, ["*VV"], {"r7-C": "purete"}),
    ],
    ids=["devoicing", "epenthesis", "harmony", "nasal prefix", "hiatus"],
)
def test_a_textbook_pattern_gets_its_textbook_constraints(suggest, rows, markedness, gaps):
    draft, learned, filled = suggest(rows)
    suggested = [name for name in draft.constraints if name.startswith(("*", "Agree"))]
    assert sorted(suggested) == markedness
    assert draft.left_over == []
    assert learned.outcome == "converged"
    assert filled == gaps


def test_a_gap_is_filled_from_either_of_two_allophones(suggest):
    assert suggest(problems.ALLOPHONES)[2] == {"DEF-r8": "laβimo", "r9": "diko"}


def test_a_gap_may_have_a_consonant_that_no_word_has(suggest):
    rows = [*DEVOICING, ["r13", "", "nuʒa"], ["r14", "", "ɡova"], ["r15", "ðan", "ðana"]]
    draft, learned, filled = suggest(rows)
    assert learned.outcome == "converged"
    assert filled == {"r12": "tup", "r13": "nuʃ", "r14": "ɡof"}
    # No gap needs θ.
    assert set(tomllib.loads(draft.path.read_text("utf-8"))["system"]["symbols"]) == {"ʃ", "f"}


def test_a_consonant_is_not_added_if_heard_words_would_get_it(suggest):
    rows = "daf dapim|tuf tupim|rax rakim|sax sakim|kaf kapim|lux lukim|xut xutim|ɡan ɡanim|. mitim"
    assert suggest(table("_ _-PL", rows))[2] == {"r9": "mit"}


def test_irregular_words_are_left_over_and_get_no_constraints(suggest):
    draft, learned, _ = suggest([*DEVOICING, ["go", "xod", "ʃela"], ["club", "nob", "noba"]])
    assert list(draft.constraints) == ["Ident(voice)", "*[-son +voice]#"]
    assert draft.left_over[0] == "xod (go)"
    assert "nob (club)" in draft.left_over
    assert "only a partial analysis" in draft.summary
    assert "nob (club)" in draft.path.read_text("utf-8")
    assert learned.outcome == "converged"


def test_random_changes_are_not_passed_off_as_an_analysis(suggest):
    chance = Random(1)

    def syllable():
        return chance.choice("ptkbdmnsl") + chance.choice("aeiou")

    stems = [syllable() + chance.choice("ptkmnsl") for _ in range(12)]
    rows = "|".join(f"{stem}{syllable()} {stem}{syllable()}ta" for stem in stems)
    draft, learned, _ = suggest(table("_ _-PL", rows), work=30_000)
    assert len(draft.left_over) >= 8
    assert sum(name.startswith(("*", "Agree")) for name in draft.constraints) <= 1
    assert learned.outcome == "converged"


def test_a_constraint_that_few_stems_need_is_marked(suggest):
    draft, _, _ = suggest(table("_ _-PL", "lap laba|mot moda|tep tepa|pal pala|sun suna"))
    assert "Only a stem or two need *[-son +voice]#" in draft.summary
    assert "only 2 stems, so it may be an accident" in draft.path.read_text("utf-8")


def test_the_bound_on_work_holds_and_gives_the_same_again(suggest):
    reports = []
    draft, learned, _ = suggest(problems.EPENTHESIS, work=50, progress=lambda *r: reports.append(r))
    assert reports[-1] == (50, 50)
    assert "within the bound on work" in draft.summary
    assert learned.outcome == "converged"
    assert suggest(problems.EPENTHESIS, work=50)[0] == draft


def test_words_that_never_alternate_need_no_markedness(suggest):
    draft, learned, gaps = suggest(table("_ _-PL", "pa pasi|tok toksi|mu ."))
    assert (list(draft.constraints), draft.alternations) == (["Max"], [])
    assert (learned.outcome, gaps) == ("converged", {"r3-PL": "musi"})


def test_hyphens_that_are_given_are_kept_and_need_no_second_table(tmp_path, suggest):
    rows = table("_ _-PL", "lap lab-a|mot mod-a|tep tep-a|kat kat-a|pal pal-a")
    draft, learned, _ = suggest(save(tmp_path / "nouns.csv", rows))
    assert draft.table is None
    assert tomllib.loads(draft.path.read_text("utf-8"))["paradigm"] == "nouns.csv"
    assert learned.underlying["r1"] == "lab"


def test_an_unknown_symbol_is_named_and_can_be_defined(suggest):
    rows = [*DEVOICING, ["r13", "Qap", "Qaba"]]
    with pytest.raises(OlsimError, match=r"'Q'.*'Qap'.*--symbol"):
        suggest(rows)
    assert suggest(rows, symbols={"Q": "k +round"})[1].underlying["r13"] == "Qab"


def test_names_from_the_table_stay_text(suggest):
    rows = [["stem", "_", '_-P"L\x1b#'], *DEVOICING[1:]]
    assert suggest(rows)[1].underlying['P"L\x1b#'] == "a"


def test_a_word_list_gets_constraints_that_its_words_obey(tmp_path, db):
    chance = Random(0)
    syllables = [c + v for c in "ptkmnsl" for v in "aiu"]
    words = ["".join(chance.choices(syllables, k=chance.randint(1, 3))) for _ in range(80)]
    draft = olsim.new(tmp_path / "cv", words)
    assert set(draft.constraints) == {"Max", "*CC", "*VV", "*C#"}
    runs = olsim.run(draft.path, db=db, test=["*apa", "*patka", "tuku → tuku"])
    assert [run.outcome for run in runs] == ["converged", "converged"]


@pytest.mark.parametrize(
    ("frequencies", "learners"),
    [((1, 0), ["bcd", "cd"]), ((7, 3), ["gla", "maxent"]), ((0, 0), ["bcd", "cd"])],
)
def test_tableaux_get_learners_that_suit_them(tmp_path, db, frequencies, learners):
    rows = [
        ["Input", "Candidate", "Frequency", "NoCoda", "Max"],
        ["pat", "pat", frequencies[0], 1, 0],
        ["pat", "pa", frequencies[1], 0, 1],
    ]
    draft = olsim.new(tmp_path / "codas", save(tmp_path / "codas.csv", rows))
    assert draft.kind == "tableaux"
    assert [run.learner for run in olsim.run(draft.path, db=db, budget=50)] == learners


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (None, {"work": 5}, "goes with --from only"),
        (DEVOICING, {"like": "gangs"}, "either --from or --like"),
        (["pata", "kuti"], {"work": 5}, "no paradigm"),
    ],
)
def test_a_setting_with_no_effect_is_refused(tmp_path, source, options, message):
    with pytest.raises(OlsimError, match=message):
        olsim.new(tmp_path / "draft", source, **options)


def test_no_file_is_replaced(tmp_path):
    source = save(tmp_path / "draft-cut.csv", DEVOICING)
    with pytest.raises(OlsimError, match="an input of this command"):
        olsim.new(tmp_path / "draft", source, force=True)
    with pytest.raises(OlsimError, match=r"draft-cut\.csv exists"):
        olsim.new(tmp_path / "draft", DEVOICING)
    assert list(tmp_path.iterdir()) == [source]


def test_two_commands_lead_from_a_problem_set_to_its_analysis(cli):
    save(cli.folder / "nouns.csv", DEVOICING)
    assert "olsim new nouns --from nouns.csv" in cli.error("run", "nouns.csv")
    said = cli("new", "nouns", "--from", "nouns.csv").stdout
    assert "This explains all 23 words" in said
    text = (cli.folder / "nouns.toml").read_text("utf-8")
    assert "suggestions" in text
    assert "in 5 stems: lap, lab-a" in text
    assert "# lap, not lab. Needed for 5 stems." in text
    assert cli.json("run", "nouns.toml")["runs"][0]["underlying"]["r2"] == "mod"
