"""What stands around the data is never read as data, by any reader."""

import pytest

from olsim.formats.chart import read_chart
from olsim.formats.input_lists import read_input_list
from olsim.formats.language_tables import read_languages
from olsim.formats.paradigms import read_paradigm
from olsim.formats.read import read_dataset
from olsim.formats.stream import read_tokens
from olsim.formats.word_lists import read_word_list
from olsim.formats.word_tables import read_word_table
from olsim.ot.errors import OlsimError


@pytest.fixture
def save(tmp_path):
    def save(text):
        (tmp_path / "data.txt").write_text(text, "utf-8")
        return tmp_path / "data.txt"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "Input,Output,Freq,A,B,H,eH,Prob\nx,a,3,1,0,1,0.37,0.7\n,b,1,0,1,2,0.14,0.3",
        "Input,Output,Freq,A,B,Harmony\nx,a,3,1,0,1.2\n,b,1,0,1,2.1",
        "Input,Output,Count,Proportion,A,B\nx,a,3,0.75,1,0\n,b,1,0.25,0,1",
        "Input,Output,Freq,A,B\nx,a,3,1,0\n,b,1,0,1\nTotal,,4,1,1",
        "Input,Output,Freq,Markedness,Markedness\nInput,Output,Freq,A,B\nx,a,3,1,0\n,b,1,0,1",
    ],
)
def test_a_spreadsheets_own_sums_and_headings_are_no_constraints(text, save):
    dataset = read_dataset(save(text))
    assert dataset.con.names == ("A", "B")
    assert dataset.tableaux[0].violations.tolist() == [[1, 0], [0, 1]]
    assert dataset.observed == ({"a": 3, "b": 1},)


def test_harmony_may_still_be_a_constraint(save):
    dataset = read_dataset(save("Input,Output,Freq,H,Harmony\nx,a,1,1,0\n,b,0,0,1"))
    assert dataset.con.names == ("H", "Harmony")


@pytest.mark.parametrize(("first", "second", "total"), [(7, 7, 7), (7, "", 7), (3, 4, 7)])
def test_a_frequency_beside_each_parse_counts_once(first, second, total, save):
    text = f"Input,Output,Freq,A,B\nx,a,{first},1,\n,a,{second},,1\n,b,3,2,"
    assert read_dataset(save(text)).observed == ({"a": total, "b": 3},)


def test_a_candidate_is_one_however_its_accent_is_typed(save):
    text = "Input,Output,Freq,A\nx,é,3,1\n,e\u0301,1,1\n,b,0,2"
    assert read_dataset(save(text)).observed == ({"é": 4},)


def test_an_apriori_matrix_may_have_other_capitals_and_remarks(save):
    rows = [["Input", "Output", "Freq", "Onset", "Max"], ["a", "a", 1, 1, 0], ["a", "∅", 0, 0, 1]]
    con = read_dataset(rows, apriori=save(",ONSET,MAX,Remarks\nOnset,,1,sure\nMax,,,")).con
    assert [(con.named(erc.w), con.named(erc.l)) for erc in con.fixed] == [(["Onset"], ["Max"])]


@pytest.mark.parametrize(
    "text",
    ["word,count\nba,2\nta,1\nTotal,3", "sep=;\nba;2\nta;1", "my own words\n\nba\nta\nba"],
)
def test_a_total_or_a_title_is_no_word(text, save):
    assert read_word_list(save(text)) == {"ba": 2, "ta": 1}


def test_a_title_is_no_input(save):
    assert read_input_list(save("wug words\n\nba\nta"), outputs=True, notes=[]) == ["ba", "ta"]


def test_a_count_with_a_point_is_not_guessed(save):
    with pytest.raises(OlsimError, match=r"'1\.500' is ambiguous"):
        read_word_list(save("ba;1.500\nta;12"))
    assert read_word_list(save("ba;1.500\nta;1.200.000")) == {"ba": 1500, "ta": 1_200_000}
    assert read_word_list(save("ba;1.500\nta;0.25")) == {"ba": 1.5, "ta": 0.25}


def test_two_morphemes_make_no_affricate():
    assert list(read_word_list(["at-ʃa", "atʃa", "at-a"])) == ["at·ʃa", "atʃa", "ata"]


@pytest.mark.parametrize(
    "text",
    [
        "root,suffix,form\na,X,pa\na,Y,pi\nb,X,ta",
        "IPA,root,suffix\npa,a,X\npi,a,Y\nta,b,X",
        ",root,suffix,output,count\n1,a,X,pa,5\n2,a,Y,pi,2\n3,b,X,ta,9\n# checked",
    ],
)
def test_only_morphemes_are_read_as_morphemes(text, save):
    words = [word[:2] for word in read_word_table(save(text))]
    assert words == [[["a", "X"], "pa"], [["a", "Y"], "pi"], [["b", "X"], "ta"]]


def test_a_paradigm_may_group_its_columns():
    rows = [["stem", "Sg", "Sg", "Pl"], ["", "Nom", "Gen", ""], ["dog", "kat", "kata", "kati"]]
    table = read_paradigm([*rows, ["pot", "pot", "pota", "poti"]])
    assert table.headings == ("Sg.Nom", "Sg.Gen", "Pl")
    assert [stem.name for stem in table.stems] == ["dog", "pot"]


def test_a_language_is_named_once_above_its_rows(save):
    found = read_languages(save(",language,input,overt\n1,A,ab,ap\n2,,ba,ba\n3,B,ab,ab"))
    assert found == {"A": {"ab": "ap", "ba": "ba"}, "B": {"ab": "ab"}}


def test_a_chart_from_r_has_na_for_no_value(save):
    assert read_chart(save("seg,voice,high\na,+1,NA\nt,-1,+1")).segments == {"a": "+0", "t": "-+"}


def test_a_stream_has_comments_and_one_speaker_however_typed(save):
    tokens = read_tokens(save("who,token,time\nZoé,ba,1\n# later\nZoe\u0301,ta,1 200"), [])
    assert (tokens.speakers, list(tokens.times)) == (["Zoé"], [1, 1200])


@pytest.mark.parametrize(
    ("text", "message"),
    [("word,count\nba,12\nta,3", "a row for each token"), ("token;time\nba;1,200", "ambiguous")],
)
def test_a_stream_that_would_be_misread_is_refused(text, message, save):
    with pytest.raises(OlsimError, match=message):
        read_tokens(save(text), [])
