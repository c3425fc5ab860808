"""Tables of paradigms and lists of words, as people keep them."""

import pytest

from olsim import OlsimError
from olsim.formats.kinds import kind_of
from olsim.formats.paradigms import read_paradigm
from olsim.formats.word_lists import read_word_list
from olsim.ot.paradigm_table import Cell


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "table.txt"
        path.write_text(text, "utf-8")
        return path

    return save


def words(table):
    return [list(stem.words) for stem in table.stems]


def test_cells_have_their_morphemes_and_gaps_are_kept(saved):
    table = read_paradigm(saved("stem,_,1SG-_-PL\ndog,hɔnt,mə-hɔnd-ən\ncat,,mə-kɑt-ən\n"))
    assert table.cells() == [
        Cell(("dog",), 0, ("hɔnt",)),
        Cell(("1SG", "dog", "PL"), 1, ("mə", "hɔnd", "ən")),
        Cell(("cat",), 0, None),
        Cell(("1SG", "cat", "PL"), 1, ("mə", "kɑt", "ən")),
    ]
    assert table.words() == ["hɔnt", "mə-hɔnd-ən", "mə-kɑt-ən"]


@pytest.mark.parametrize(
    "text",
    [
        "_,_-PL\nhɔnt,hɔnd-ən\n,kɑt-ən\n",
        "Dutch nouns, from my notes\n\nStem;_;_+PL\nr1;[hɔnt];[hɔnd + ən]\nr2;—;/kɑt-ən/\n",
        "\t_\t-PL\n1\thɔnt-∅\thɔnd‑ən\n2\tNA\tkɑt=ən\n",
        "# nouns\n_,stem-PL,\nhɔnt ‘dog’,hɔnd-ən,\n_,stem-PL,\n?,kɑt-ən 'cat',\n",
        "_,_-PL,Gloss\nhɔnt,hɔnd-ən,dog\n,,Neuter nouns\n,kɑt-ən,cat\n",
        "Dutch,_,_-PL\nbig,hɔnt,hɔnd-ən\nsmall,,kɑt-ən\n",
    ],
)
def test_a_table_reads_the_same_however_it_is_typed(saved, text):
    table = read_paradigm(saved(text))
    assert table.headings == ("_", "_-PL")
    assert words(table) == [["hɔnt", "hɔnd-ən"], ["", "kɑt-ən"]]
    assert read_paradigm(table.as_rows()) == table


def test_stems_are_named_by_their_glosses_or_else_numbered(saved):
    table = read_paradigm(saved("sg,pl,gloss\nna,nat,son-in-law\nbo,bot,\nki,kit,pl\n"))
    assert [stem.name for stem in table.stems] == ["son.in.law", "r2", "pl3"]
    assert "'pl' as 'pl3'" in table.notes[0]
    assert not table.is_cut


def test_a_table_of_bare_words_loses_no_row(saved):
    table = read_paradigm(saved("vagon,vagona\nxlep,xleba\n"))
    assert table.headings == ("A", "B")
    assert words(table) == [["vagon", "vagona"], ["xlep", "xleba"]]
    assert read_paradigm(saved("nominative,genitive\nxlep,xleba\n")).words() == ["xlep", "xleba"]


def test_a_column_of_stems_beside_one_other_holds_words(saved):
    assert read_paradigm(saved("stem,plural\nkat,kats\n")).headings == ("_", "plural")


def test_rows_of_dicts_are_read():
    table = read_paradigm([{"_": "kat", "_-PL": "kats"}, {"_-PL": "dogz"}])
    assert words(table) == [["kat", "kats"], ["", "dogz"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("_,_-PL\nkat,ka-t-s\n", "row 2, column 2: 'ka-t-s' has 3 morphemes"),
        ("_,_-PL\nkat,kats ~ katən\n", "row 2, column 2: 'kats ~ katən' looks like several"),
        ("_,_-PL,_-PL\nkat,kats,kats\n", "column 3: two columns are headed '_-PL'"),
        ("_,_-_\nkat,katkat\n", "cannot read '_-_'"),
        ("_,,_-PL\nkat,katə,kats\n", "column 2: this column of words has no heading"),
        ("_,_-PL\n", "no words below"),
        ("\n", "is empty"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(saved, text, message):
    with pytest.raises(OlsimError, match=message):
        read_paradigm(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "pata\n[kɑt]\npa-ta\n",
        "My words\nWord\npata\npata\n\nkɑt ‘cat’\n",
        "pata\t2\nkɑt\t1\n",
        "      2 pata\n      1 kɑt\n",
        "word count\npata 2\nkɑt 1\n",
        ",Word,IPA,Freq\n1,patah,pata,1\n2,cat,kɑt,1\n3,pattah,pata,1\n",
    ],
)
def test_a_word_list_reads_the_same_however_it_is_typed(saved, text):
    assert list(read_word_list(saved(text)).items()) == [("pata", 2), ("kɑt", 1)]


def test_a_word_that_could_be_a_heading_is_kept():
    assert list(read_word_list(["pata", "form", "ipa"])) == ["pata", "form", "ipa"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pata,2\nkat,\nbo,1\n", "row 2: 'kat' has no count"),
        ("pata,patas\nkat,kats\n", "several columns of text"),
        ("word\n", "has no words"),
    ],
)
def test_a_bad_word_list_is_refused(saved, text, message):
    with pytest.raises(OlsimError, match=message):
        read_word_list(saved(text))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("sg,pl\nkat,kats\nhɔnt,hɔndən\n", "paradigm"),
        ("stem,_,_-PL\nr1,,kats\n", "paradigm"),
        ("kat\nhɔnt\n", "words"),
        ("word,gloss,count\nkat,cat,NA\nhɔnt,dog,2\n", "words"),
        ("Word,IPA,per million\ncat,kat,3.5\n", "words"),
        (",,,NoCoda,Max\npat,pat,1,1,\n,pa,,,1\n", "tableaux"),
    ],
)
def test_a_tables_kind_is_told_from_its_cells(saved, text, kind):
    assert kind_of(saved(text)) == kind
