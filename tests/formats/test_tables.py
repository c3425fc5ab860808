"""Tables as people and their programs save them."""

import csv
import io

import openpyxl
import pandas
import pytest

from olsim.formats import table, text
from olsim.formats.language_tables import read_languages
from olsim.formats.read import read_dataset
from olsim.formats.word_tables import read_word_table
from olsim.ot.erc import Erc
from olsim.ot.errors import OlsimError, TooLargeError

NAMES = ["Onset", "*Coda", "Max", "Dep"]
OTSOFT = [
    ["", "", "", *NAMES],
    ["", "", "", "Ons", "*Cod", "Max", "Dep"],
    ["á", "?á", "1", "", "", "", "1"],
    ["", "á", "", "1"],
    ["tat", "tat", "", "", "2"],
    ["", "ta", "1", "", "", "1"],
]
MEANT = [
    ("á", {"?á": [0, 0, 0, 1], "á": [1, 0, 0, 0]}, {"?á": 1}),
    ("tat", {"tat": [0, 2, 0, 0], "ta": [0, 0, 1, 0]}, {"ta": 1}),
]
MAXENT = [
    ["Input", "Output", "Frequency", *NAMES],
    ["á", "?á", 1, 0, 0, 0, 1],
    ["á", "á", 0, 1, 0, 0, 0],
    ["tat", "tat", 0, 0, 2, 0, 0],
    ["tat", "ta", 1, 0, 0, 1, 0],
]


def contents(dataset):
    return [
        (t.input, dict(zip(t.candidates, t.violations.tolist(), strict=True)), observed)
        for t, observed in zip(dataset.tableaux, dataset.observed, strict=True)
    ]


def lines(rows, delimiter="\t", **style):
    csv.writer(out := io.StringIO(), delimiter=delimiter, **style).writerows(rows)
    return out.getvalue()


@pytest.fixture
def save(tmp_path):
    def save(content, name="data.txt", encoding="utf-8"):
        (path := tmp_path / name).write_bytes(content.encode(encoding))
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(path := tmp_path / "book.xlsx")
        return path

    return workbook


SAVED = {
    "OTSoft": lines(OTSOFT),
    "no abbreviations": lines([OTSOFT[0], *OTSOFT[2:]]),
    "old Mac": lines(OTSOFT, lineterminator="\r"),
    "commas": lines(OTSOFT, ","),
    "semicolons": "sep=;\n" + lines(OTSOFT, ";", quoting=csv.QUOTE_ALL),
    "padded": lines([[f" {cell}\u00a0" for cell in row] for row in OTSOFT]),
    "padded quotes": lines(MAXENT, ",", quoting=csv.QUOTE_ALL).replace(",", " , "),
    "titles": "Syllables, a study\nVersion\t2\n\n" + lines(OTSOFT),
    "a wide title": "One, two, three, four, five, six, seven, eight\n" + lines(MAXENT, ","),
    "weights above": "\t\t\t0.5\t1\t1\t2\n" + lines(OTSOFT),
    "empty rows and columns": lines(["", *r[:2], "", *r[2:], ""] for r in OTSOFT).replace(
        "\n", "\n\n"
    ),
    "OT-Help": lines(OTSOFT) + "[end of tableaux]\n\n[minimal weight]\n1\n",
    "maxent.ot": lines(MAXENT, ","),
    "unsorted": lines([MAXENT[i] for i in (0, 1, 3, 2, 4)]),
    "row numbers": lines([[i or "", *row] for i, row in enumerate(MAXENT)], ","),
    "columns moved": lines([[*row[3:], *row[2::-1]] for row in MAXENT]),
    "remarks": lines([[*row, "see, e.g., p. 4" if i else "Notes"] for i, row in enumerate(MAXENT)]),
    "other words": lines([["Wort", "Form", "Zahl", *NAMES], *OTSOFT[1:]]),
    "OTWorkplace": "Syl,VT.#\nCand#,input,output,opt,Onset,*Coda,Max,Dep\n"
    "1.1,á,?á,x,,,,1\n1.2,,á,,1\n2.1,tat,tat,,,2\n2.2,,ta,x,,,1\n",
    "hands and stars": "Input;Candidate;Onset;*Coda;Max;Dep\n"
    "á;☞ ?á;;;;*\n;á;*!;;;\ntat;tat;;*!*;;\n;☞ta;;;*;\n",
    "a column of hands": ",,,,Onset,*Coda,Max,Dep\n"
    "á,a.,☞,?á,,,,*\n,b.,,á,*!\ntat,a.,,tat,,**!\n,b.,☞,ta,,,*\n",
    "as printed": "á,,Onset,*Coda,Max,Dep\n☞,?á,,,,*\n,á,*!\n\n"
    "tat,,Onset,*Coda,Max,Dep\n,tat,,**!\n☞,ta,,,*\n",
    "penalties": ",,,Onset,*Coda,Max,Dep\ná,?á,1,,,,-1\n,á,,-1\ntat,tat,,,-2.0\n,ta,1,,,-1\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_data(save, way):
    dataset = read_dataset(save(SAVED[way]))
    assert list(dataset.con.names) == NAMES
    assert dataset.con.named(dataset.con.faithfulness) == ["Max", "Dep"]
    assert contents(dataset) == MEANT


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(save, encoding):
    assert contents(read_dataset(save(lines(OTSOFT), encoding=encoding))) == MEANT


def test_data_in_memory(save):
    frame = pandas.DataFrame(MAXENT[1:], columns=MAXENT[0])
    path = save(lines([OTSOFT[0], *OTSOFT[2:]]))
    for source in (
        OTSOFT,
        frame,
        frame.set_index("Input"),
        frame.to_dict("records"),
        pandas.read_csv(path, sep="\t"),
        pandas.read_csv(path, sep="\t", header=None),
    ):
        assert contents(read_dataset(source)) == MEANT
    with pytest.raises(OlsimError, match="a list of lists"):
        read_dataset(["a,b", "c,d"])


def test_the_one_sheet_with_data_is_read(workbook):
    dataset = read_dataset(workbook(About=[["by", "whom"], ["on", "what"]], Data=MAXENT))
    assert contents(dataset) == MEANT
    assert "read sheet 'Data'" in dataset.notes[0]


def test_several_sheets_with_data_need_a_choice(workbook):
    path = workbook(Old=MAXENT[:3], New=MAXENT)
    with pytest.raises(OlsimError, match=r"'Old', 'New'.*--sheet"):
        read_dataset(path)
    with pytest.raises(OlsimError, match="did you mean 'New'"):
        read_dataset(path, sheet="Neww")
    assert contents(read_dataset(path, sheet="New")) == MEANT


def test_an_error_in_a_sheet_is_not_a_blank(workbook):
    with pytest.raises(OlsimError, match=r"sheet 'A', row 6, column 4 .*#REF!"):
        read_dataset(workbook(A=[*MAXENT, ["pa", "pa", 1, "#REF!"]]))


@pytest.mark.parametrize(
    ("cells", "meant"),
    [
        (["0,3", "0,7"], [0.3, 0.7]),
        (["1.200,5", "3"], [1200.5, 3]),
        (["1,200", "0.5"], [1200, 0.5]),
        (["1,200", "0,5"], [1.2, 0.5]),
        (["25%", "1 500"], [0.25, 1500]),
        (["TRUE", "FALSE"], [1]),
    ],
)
def test_frequencies(save, cells, meant):
    path = save(f";;;A\nx;a;{cells[0]};1\n;b;{cells[1]};0\n")
    assert list(read_dataset(path).observed[0].values()) == meant


def test_a_tableau_with_no_winner_is_a_test_item(save):
    assert read_dataset(save("\t\t\tA\nx\ta\t\t1\n\tb\n")).observed == ({},)


def test_a_quote_can_be_a_stress_mark(save):
    dataset = read_dataset(save('\t\t\tA\npa\t"pa\t1\t1\n\tpa"a\t\t2\n'))
    assert dataset.tableaux[0].candidates == ('"pa', 'pa"a')


def test_an_abbreviation_or_a_prefix_can_show_faithfulness():
    header = [["", "", "", "Keep", "2:f.Lin", "Idle"], ["", "", "", "Id(x)", "Lin", "Idle"]]
    con = read_dataset([*header, ["x", "y", 1, 1]]).con
    assert con.named(con.faithfulness) == ["Keep", "2:f.Lin"]


def test_repeated_inputs_and_rows_are_noted():
    rows = [["x", "a", 1, 1], ["", "b"], ["", "a", 2, 1], ["x", "a", 0, 1], ["", "b", 1]]
    dataset = read_dataset([["", "", "", "A"], *rows])
    assert [(input, heard) for input, _, heard in contents(dataset)] == [
        ("x", {"a": 3}),
        ("x (2)", {"b": 1}),
    ]
    assert "kept apart" in dataset.notes[0]
    assert "a for /x/" in dataset.notes[1]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (",,,A\nx,ab,1,1\n,ab,,2\n,c,,3\n", ("ab", "ab (2)", "c")),
        ("UR,SR,p,HR,A\nx\n,ab,1\n,,,(a)b,1\n,,,(ab),2\n,c,0\n,,,(c),3\n", ("(a)b", "(ab)", "(c)")),
        (
            "input,output,hidden,probability,A\nx,ab,(a)b,1,1\nx,ab,(ab),1,2\nx,c,(c),0,3\n",
            ("(a)b", "(ab)", "(c)"),
        ),
    ],
)
def test_hidden_structure(save, content, names):
    dataset = read_dataset(save(content))
    (tableau,) = dataset.tableaux
    assert (tableau.candidates, tableau.overt) == (names, ("ab", "ab", "c"))
    assert tableau.violations.tolist() == [[1], [2], [3]]
    assert dataset.observed == ({"ab": 1},)


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        ("ERC,A,B,F:C\none,W,L,e\none,,W,L\n", ["one", "one (2)"]),
        ("Title\n;A;B;F:C\n1; w ;l;0\n2;-;W;L\n", ["1", "2"]),
        ("A,B,F:C\nW,L,e\ne,W,L\n", ["E1", "E2"]),
        ("A,B,F:C,Label\nW,L,e,p\ne,W,L,q\n", ["p", "q"]),
        ("Input,Winner,Loser,A,B,F:C\nx,a,b,W,L\nx,a,c,,W,L\n", ["x a b", "x a c"]),
    ],
)
def test_erc_tables(save, content, labels):
    dataset = read_dataset(save(content))
    assert (dataset.con.names, dataset.con.faithfulness) == (("A", "B", "F:C"), 0b100)
    assert [bare.label for bare in dataset.ercs] == labels
    assert [bare.erc for bare in dataset.ercs] == [Erc(1, 2), Erc(2, 4)]


def test_an_a_priori_matrix_may_use_abbreviations(save):
    data = save(lines(OTSOFT))
    matrix = save("\tOns\t*Cod\tMax\tDep\nOns\t\t\t1\tx\n*Cod\nMax\nDep\t\t0\n", "fixed.txt")
    assert read_dataset(data, apriori=matrix).con.fixed == (Erc(0b0001, 0b1100),)
    with pytest.raises(OlsimError, match="--apriori"):
        read_dataset(matrix)
    with pytest.raises(OlsimError, match=r"row 3.*contradict"):
        read_dataset(data, apriori=save("\tMax\tDep\nMax\t\t1\nDep\t1\n", "circle.txt"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("A B C\nW L e\n", "tabs, commas or semicolons"),
        (",,,A,B\n", "row 1: there are no data"),
        ("x,a,1,0,1\n,b,0,1,0\n", "row 1"),
        (",,,A,A\nx,a,1,1\n", "row 1: two constraints are named 'A'"),
        (",,,A,B\nx,a,1,1\n\n,b,,0,1/2\n", r"row 4, column 5 \(B\): cannot read '1/2'"),
        (",,,A,B\nx,a,1,two\n", r"row 2, column 4 \(A\): cannot read 'two'"),
        (",,,A,B\nx,a,1,1,-1\n", "row 2, column 5.*one sign"),
        (",,,A\nx,a,1,1000001\n", "the limit is 1,000,000"),
        (",,,A\nx,a,1,1,2\n", "row 2, column 5.*no constraint name"),
        (",,,A\nx,a,often,1\n", "row 2, column 3.*'often' as a frequency"),
        (";;;A\nx;a;1,200;1\n", "'1,200' is ambiguous"),
        (",,,A\n,a,1,1\nx,b,1,1\n", "row 2: the first candidate has no input"),
        (",,,A\nx,a,1,1\ny,,1,1\n", "row 3, column 2: the candidate has no name"),
        ("Input,Output,Heard,A\nx,a,1,1\nx,b,0,0\n", "is 'Heard' a constraint"),
        ("Input,Frequency,A\nx,1,1\n", "a column of candidates"),
        ("ERC,A,B\none,W,L\ntwo,W,X\n", r"row 3, column 3 \(B\): 'X' is not W"),
        ("ERC,A,B\none,W,L,W\n", "row 2, column 4.*no constraint name"),
        ("one,W,L\ntwo,L,W\n", "row 1: expected a header"),
        ("A\0B", "save it as UTF-8"),
    ],
)
def test_a_bad_file_is_named_with_the_place_and_the_cause(save, content, message):
    with pytest.raises(OlsimError, match=f"data.txt.*{message}"):
        read_dataset(save(content))


@pytest.mark.parametrize(("module", "limit"), [(text, "MAX_BYTES"), (table, "MAX_CELLS")])
def test_size_limits(save, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 20)
    with pytest.raises(TooLargeError):
        read_dataset(save(lines(OTSOFT)))


def test_a_table_of_words(save):
    plain = read_word_table(save("a; b ;x\n\n;;\nc;;y\n"))
    headed = read_word_table(save("Mine\nOutput,Root,Suffix,Notes\nx,a,b,rare\ny,c,,\n"))
    assert plain == [[["a", "b"], "x", ["", ""]], [["c"], "y", [""]]]
    assert headed == [[["a", "b"], "x", ["Root", "Suffix"]], [["c"], "y", ["Root"]]]


@pytest.mark.parametrize(
    ("content", "cause"), [("", "is empty"), (",,\n", "is empty"), ("root,output\n", "no words")]
)
def test_a_table_with_no_words(content, cause, save):
    with pytest.raises(OlsimError, match=cause):
        read_word_table(save(content))


def test_languages(save):
    content = "input,language,overt\nx,1,a\ny,1,b\nx,2,c\n"
    assert read_languages(save(content)) == {"1": {"x": "a", "y": "b"}, "2": {"x": "c"}}
    with pytest.raises(OlsimError, match="row 5: language 2 already has c for x"):
        read_languages(save(content + "x,2,d\n"))
