"""Praat's files, checked against Praat itself."""

import pytest

from olsim.api.export import export
from olsim.formats.read import read_dataset
from olsim.ot.bits import each
from olsim.ot.erc import Erc
from olsim.ot.errors import OlsimError
from olsim.ot.hierarchy import by_value

parselmouth = pytest.importorskip("parselmouth")
call = parselmouth.praat.call

OLDEST = """File type = "ooTextFile"
Object class = "OTGrammar"
2 constraints
constraint [1]: "*""ʃ"" ! 3" 90 90 ! a comment, with 5 and "quotes"
constraint [2]: "Max" 80.5 80
1 fixed rankings
fixed ranking [1]: 1 2
1 tableaus
input [1]: "ʃa" 2
   candidate [1]: "ʃa" 1 0
   candidate [2]: "a"	0
      1
"""
METRICS = "Foot form high", "FtNonfinal", "no", "no", "no", "Nonfinal", "yes", "no", "no"


def praat_winners(grammar):
    call(grammar, "Evaluate", 0)
    tableaux = range(1, call(grammar, "Get number of tableaus") + 1)
    return [call(grammar, "Get candidate", t, call(grammar, "Get winner", t)) for t in tableaux]


@pytest.mark.parametrize("saving", ["Save as text file", "Save as short text file"])
def test_olsim_reads_what_praat_writes_and_picks_its_winners(tmp_path, saving):
    grammar = call("Create tongue-root grammar", "Nine", "Wolof")
    call(grammar, saving, str(tmp_path / "wolof.OTGrammar"))
    pairs = call(grammar, "To PairDistribution", 10, 0)
    call(pairs, saving, str(tmp_path / "wolof.PairDistribution"))
    dataset = read_dataset(tmp_path / "wolof.OTGrammar")
    winners = praat_winners(grammar)
    assert len(winners) == 36
    assert dataset.observed == tuple({winner: 10} for winner in winners)
    for tableau, winner in zip(dataset.tableaux, winners, strict=True):
        best = tableau.best(by_value(dataset.values), pooled=True)
        assert [tableau.candidates[x] for x in each(best)] == [winner]
    assert read_dataset(tmp_path / "wolof.PairDistribution").observed == dataset.observed


def test_praats_arrows_give_overt_forms(tmp_path):
    call(call("Create metrics grammar", *METRICS), "Save as text file", str(path := tmp_path / "m"))
    first = read_dataset(path).tableaux[0]
    assert first.input == "|L L|"
    assert len(first.parses["[L1 L]"]) == 2
    assert len(first.parses) == 4


def test_the_oldest_header_and_praats_utf16(tmp_path):
    (old := tmp_path / "old").write_text(OLDEST, encoding="utf-8")
    call(parselmouth.read(str(old)), "Save as text file", str(new := tmp_path / "new"))
    assert new.read_bytes().startswith(b"\xfe\xff")
    for dataset in map(read_dataset, (old, new)):
        assert dataset.con.names == ('*"ʃ" ! 3', "Max")
        assert (dataset.con.fixed, dataset.values) == ((Erc(1, 2),), (90, 80.5))
        assert dataset.tableaux[0].violations.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("algorithm", ["rcd", "bcd", "lfcd"])
def test_praat_opens_what_olsim_writes_and_picks_the_winners(tmp_path, algorithm):
    rows = [
        ["", "", "", '*"ʃ"', "Max", "Dep", "*Coda"],
        ["ʃat", "ʃat", 0, 1, 0, 0, 1],
        ["", "a", 0, 0, 2, 0, 0],
        ["", 'á"tə', 1, 0, 1, 1, 0],
        ["pa", "a", 0, 0, 1, 0, 0],
        ["", "pa", 1, 0, 0, 0, 0],
    ]
    export(rows, tmp_path / "g.OTGrammar", algorithm=algorithm, fixed="*Coda >> Dep")
    export(rows, tmp_path / "g.PairDistribution")
    grammar, pairs = (
        parselmouth.read(str(tmp_path / name)) for name in ("g.OTGrammar", "g.PairDistribution")
    )
    assert praat_winners(grammar) == ['á"tə', "pa"]
    assert call([grammar, pairs], "Get fraction correct", 0, 100) == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"ʃa" 2', '"ʃa" 3', "line 12: the file ends where a candidate"),
        ('"ʃa" 2', '"ʃa" 1', "line 11: there is more here"),
        ('"ʃa" 1 0', '"ʃa" 1', "line 11: expected 2 violation counts for ʃa"),
        ('"ʃa" 1 0', '"ʃa" 1 1/2', "line 10: cannot read '1/2'"),
        ("[1]: 1 2", "[1]: 1 3", "line 7: a constraint's number cannot be 3"),
        ('"OTGrammar"', '"TextGrid"', "line 2: this is a Praat TextGrid"),
        ('"OTGrammar"', '"PairDistribution"', "--distribution"),
    ],
)
def test_a_bad_grammar_is_named_with_its_line(tmp_path, old, new, message):
    (path := tmp_path / "bad").write_text(OLDEST.replace(old, new), encoding="utf-8")
    with pytest.raises(OlsimError, match=message):
        read_dataset(path)


def test_a_pair_must_be_in_the_grammar(tmp_path):
    (grammar := tmp_path / "g").write_text(OLDEST, encoding="utf-8")
    (pairs := tmp_path / "p").write_text('"ooTextFile" "PairDistribution" 1\n"ʃa" "aa" 1', "utf-8")
    with pytest.raises(OlsimError, match="line 2: unknown candidate of /ʃa/ 'aa'; did you mean"):
        read_dataset(grammar, distribution=pairs)
