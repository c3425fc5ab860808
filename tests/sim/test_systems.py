import csv

import pytest

import olsim
from olsim import OlsimError, Scenario


def violations(constraint, input, output, **system):
    declared = {
        "features": ["voice", "nasal"],
        "morphemes": {"root": 3, "suffix": 1},
        "symbols": {"t": "--", "d": "+voice", "n": "++", "N": "-+"},
        "constraints": {"C": constraint},
    }
    tableau = Scenario.load({"system": declared | system}).universe.gen.named(input)
    return tableau.violations[tableau.candidates.index(output), 0]


@pytest.mark.parametrize(
    ("constraint", "output", "marks"),
    [
        ({"ban": "+voice -nasal"}, "ddnd", 3),
        ({"ban": "+voice", "in": "root"}, "dtdd", 2),
        ({"ban": "+voice", "at": "final"}, "dddt", 0),
        ({"ban": "+voice", "in": "root", "at": "final"}, "dddt", 1),
        ({"ban": ["+nasal", "-voice"]}, "ntnt", 2),
        ({"ban": ["+nasal", "-voice"], "in": "root"}, "ntnt", 1),
        ({"ban": ["+nasal", "-voice"], "in": "suffix"}, "ntnt", 0),
        ({"agree": "voice"}, "tdnt", 2),
        ({"agree": "voice", "on": "-nasal"}, "tdnt", 1),
        ({"align": "+nasal", "edge": "left"}, "tntn", 4),
        ({"align": "+nasal", "edge": "right", "in": "root"}, "nttn", 2),
        ({"ident": "voice"}, "dntd", 3),
        ({"ident": "voice", "at": "initial"}, "dntd", 1),
        ({"ident": "voice", "on": "+nasal"}, "dntd", 1),
    ],
)
def test_templates(constraint, output, marks):
    assert violations(constraint, "tttt", output) == marks


@pytest.mark.parametrize(
    ("name", "inputs", "candidates", "languages", "inventories"),
    [
        ("stress-length", 16, 8, 24, 14),
        ("stress-length-long-roots", 64, 24, 24, 14),
        ("stress-length-aspiration", 64, 32, 244, 94),
    ],
)
def test_merchants_systems(name, inputs, candidates, languages, inventories):
    tableaux, found = Scenario.load(name).universe.tableaux, olsim.typology(name)
    assert [len(tableau.candidates) for tableau in tableaux] == [candidates] * inputs
    assert (found.count, found.inventories) == (languages, inventories)


def test_the_24_languages_are_tesars(public_data):
    with (public_data / "stress_length_24.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    code = str.maketrans({"á": "S", "a": "s"})

    def spelled(form):
        return "".join(s[1].translate(code) + ".:"[len(s) - 2] for s in form.split("."))

    ours = [
        [spelled(o) for (o,) in x.mapping.values()]
        for x in olsim.typology("stress-length").languages
    ]
    theirs = [[row["output"] for row in rows if row["language"] == f"L{n}"] for n in range(1, 25)]
    assert sorted(ours) == sorted(theirs)


def test_typology_command(cli):
    found = cli.json("typology", "stress-length")
    (language,) = (
        x for x in found["languages"] if x["hierarchy"][:3] == [["WSP"], ["Id(s)"], ["ML"]]
    )
    assert found["count"] == 24
    assert {"word": "dáa-ka", "output": "dáa.ka", "values": "[++][--]"} in language["paradigm"]
    assert len(language["paradigm"]) == 12
    assert "dáa.ka" in cli("typology", "stress-length", "--language", language["language"]).stdout
    (run,) = cli.json("run", "stress-length", "--language", language["language"])["runs"]
    assert run["hierarchy"] == language["hierarchy"]


def test_a_python_function_is_a_constraint_and_its_log_needs_no_function(db):
    system = Scenario.load("stress-length").document["system"]
    wsp = {"function": lambda _, output: sum(u["length"] and not u["stress"] for u in output)}
    mine = Scenario.load(
        "stress-length", {"system": system | {"constraints": system["constraints"] | {"WSP": wsp}}}
    )
    ours, bundled = (olsim.run(scenario, db=db)[0] for scenario in (mine, "stress-length"))
    assert (ours.hierarchy, ours.lexicon) == (bundled.hierarchy, bundled.lexicon)
    assert olsim.verify(ours.run_id, db=db) is None


def words(table, system="stress-length"):
    return [
        d.word
        for d in Scenario.load({"system": system, "words": table}).community(lexical=True).meant
    ]


def test_words_may_be_spelled_or_given_as_values():
    spellings = ["tá.ka", "táka", "tá-ka", "ta\u0301.ka", "[+-][--]", "[+stress]-[-stress]"]
    assert {words({"ta-ka": output})[0].output for output in spellings} == {(2, 0)}


def test_words_from_a_spreadsheet(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("My words\n\nRoot;Suffix;Output\npa;ka;pá.ka\npa;sa;pa.sá\n", "utf-16")
    assert words(path) == words({"pa-ka": "pá.ka", "pa-sa": "pa.sá"})


LOOSE = Scenario.load("stress-length").document["system"] | {
    "morphemes": {"root": [1, 2], "suffix": [1, 2]}
}


def test_a_morphemes_length_follows_from_its_other_words():
    first, _ = words({"a-x": "pá.pa.ka", "a-y": "pá.ka"}, LOOSE)
    assert [morpheme.length for morpheme in first.morphemes] == [1, 2]


@pytest.mark.parametrize(
    ("table", "system", "message"),
    [
        ({"pa-ka": "[+strss][--]"}, "stress-length", "word 'pa-ka'.*did you mean 'stress'"),
        ({"pa-ka": "pá.ka", "pa-sa": "pa.pa.sá"}, "stress-length", "word 'pa-sa'.*length"),
        ({"pa-ka": "pá-ka", "pa-sa": "pa.pa-sá"}, LOOSE, "word 'pa-sa'.*length 2.*'pa-ka'"),
        ({"pa-ka": "pá.pa.ka"}, LOOSE, "word 'pa-ka'.*hyphen"),
        ([["pa-ka", "pá.ka"], ["pa-ka", "pa.ká"]], "stress-length", "word 'pa-ka' has two outputs"),
        ({"pa-ka": "pá.ká"}, "stress-length", "word 'pa-ka'.*Gen"),
    ],
)
def test_bad_words_are_named(table, system, message):
    with pytest.raises(OlsimError, match=message):
        words(table, system)


@pytest.mark.parametrize("length", [6, 9, 10**9])
def test_the_typology_of_a_system_past_the_limit_is_refused(length):
    system = LOOSE | {"morphemes": {"root": length, "suffix": 1}, "gen": {}}
    with pytest.raises(OlsimError, match="limit"):
        olsim.typology({"system": system})
