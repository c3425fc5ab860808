"""Files that other programs write, or that people type, are read as they were meant."""

import zipfile

import openpyxl
import pytest

import olsim
from olsim.formats.read import open_table, read_dataset

HEADER = ["Input", "Candidate", "Frequency", "*Coda", "Max"]
PRAAT = '"ooTextFile" "OTGrammar" 1 "A" 1 1 0 2 "x" 2 "a" 0 "b" 1 "y" 2 "c" 0 "d" 1'
WORDS = [("pa", "ka", "pá.ka"), ("pa", "sá", "pa.sá"), ("tá", "sá", "tá.sa")]


@pytest.fixture
def save(tmp_path):
    def save(content, name="data.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture
def workbook(tmp_path):
    def workbook(rows, *merges, aside=None):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merges:
            book.active.merge_cells(cells)
        book.create_sheet("Aside").append([aside])
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


def marks(source, **options):
    return [tableau.violations.tolist() for tableau in read_dataset(source, **options).tableaux]


def test_a_merged_cell_counts_in_each_cell_that_it_covers(workbook):
    rows = [
        ["Codas"],
        HEADER,
        ["akt", "a", 1, 0, 2],
        [None, "ak", 0, 1, 1],
        [None, "at", 0, None, 1],
    ]
    rows.append([None, "akta", 0, 3])
    path = workbook(rows, "A1:E1", "A3:A6", "D4:D5", "D6:E6")
    assert marks(path) == [[[0, 2], [1, 1], [1, 1], [3, 3]]]
    syncretic = workbook([["gloss", "sg", "pl"], ["sheep", "ʃip"]], "B2:C2")
    assert open_table(syncretic, None, []).rows[1].cells == ("sheep", "ʃip", "ʃip")


def test_a_formula_with_no_saved_value_is_refused(workbook):
    rows = [HEADER, ["at", "a", 1, 0, 1], [None, "at", 0, 1, 0]]
    assert marks(workbook(rows, aside="=1+1")) == [[[0, 1], [1, 0]]]
    rows[2][3] = "=LEN(B3)-1"
    with pytest.raises(olsim.OlsimError, match="sheet 'Sheet', cell D3: the formula has no saved"):
        read_dataset(workbook(rows))


@pytest.mark.parametrize(("saved", "read"), [("<v>4</v>", 4), ("<v>0</v>", None)])
def test_a_saved_value_is_read_unless_it_is_a_scripts_zero(workbook, tmp_path, saved, read):
    path = workbook([HEADER, ["at", "a", 1, 0, "=2+2"]])
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "new.xlsx", "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            new.writestr(name, text.replace("<v />", saved).replace("<v></v>", saved))
    if read is None:
        with pytest.raises(olsim.OlsimError, match="cell E2"):
            marks(tmp_path / "new.xlsx")
    else:
        assert marks(tmp_path / "new.xlsx") == [[[0, read]]]


def ods(path, last):
    def text(*cells):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return "".join(map(cell.format, cells))

    merged = '<table:table-cell table:number-rows-spanned="2" office:value-type="float" '
    rows = [
        text(*HEADER),
        text("at", "a", "1") + merged + 'office:value="2"/>' + text("0"),
        text("at", "at", "0") + "<table:covered-table-cell/>" + last,
    ]
    spaces = (
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {' '.join(spaces)}><office:body><office:spreadsheet>"
            '<table:table table:name="S">'
            + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
            + "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


def test_the_same_holds_in_an_ods(tmp_path):
    assert marks(ods(tmp_path / "a.ods", "")) == [[[2, 0], [2, 0]]]
    with pytest.raises(olsim.OlsimError, match="cell E3"):
        marks(ods(tmp_path / "b.ods", '<table:table-cell table:formula="of:=1+1"/>'))


@pytest.mark.parametrize("mark", "\t,;")
def test_stress_marks_are_not_quotes(save, mark):
    lines = ["|||Left|Right", 'papa|"papa|1||1', '|papa"||1|0', "|pap||1|1"]
    (tableau,) = read_dataset(save("\n".join(lines).replace("|", mark))).tableaux
    assert tableau.candidates == ('"papa', 'papa"', "pap")


def test_between_tabs_quotes_come_off_only_where_a_spreadsheet_put_them(save, tmp_path):
    excel = read_dataset(save('\t\t\t"*[+a, +b]"\nx\t"""pa"\t1\t1\n\tpa\t0\t0\n'))
    assert (excel.con.names, excel.tableaux[0].candidates) == (("*[+a, +b]",), ('"pa', "pa"))
    typed = save('\t\t\tA\n"pa\tpa"\t1\t1\n\t"pa"\t0\t0\n')
    assert read_dataset(typed).tableaux[0].candidates == ('pa"', '"pa"')
    olsim.export(typed, tmp_path / "out.txt")
    assert '\n"pa\tpa"\t1\t1' in (tmp_path / "out.txt").read_text()


def test_glapls_columns(save):
    dataset = read_dataset(
        save(
            "input,lexeme,candidate,surface,obs.prob,tab.prob,A\n"
            "ab1,7,(a)b,ab,0.75,20,1\nab1,7,(ab),ab,0.75,20,2\nab1,7,a,a,0.25,20,0\n"
            "c1,8,c,c,3,6,0\nc1,8,d,d,0,,1\n"
        )
    )
    assert dataset.con.names == ("A",)
    assert dataset.tableaux[0].candidates == ("(a)b", "(ab)", "a")
    assert dataset.observed == ({"ab": 15, "a": 5}, {"c": 6})
    with pytest.raises(olsim.OlsimError, match="row 3, column 4: give the input one frequency"):
        read_dataset(save("input,candidate,obs.prob,tab.prob,A\nx,a,1,4,0\nx,b,0,5,1\n"))


@pytest.mark.parametrize("extra", ["\t1,2\tx", ' "1,2" "x"', " ! a comment", ""])
def test_fields_after_a_pairs_weight_are_passed_over(save, extra):
    pairs = save(
        f'"ooTextFile"\nPairDistribution\n2 pairs\n"x" "a" 3{extra}\n"y" "d" 1{extra}', "p"
    )
    grammar = save(PRAAT)
    assert read_dataset(grammar, distribution=pairs).observed == ({"a": 3}, {"d": 1})


def test_fractions_are_ranked_by_their_order_and_logged(save, db):
    path = save("Input,Output,Frequency,A,B\nx,a,1,0.25,0.2\nx,b,0,0.75,0.1\n")
    assert olsim.rank(path).hierarchy == [["A"], ["B"]]
    olsim.run(path, ["cd"], db=db)
    path.unlink()
    (tableau,) = olsim.rank(run=1, db=db).dataset.tableaux
    assert tableau.violations.tolist() == [[0.25, 0.2], [0.75, 0.1]]


def test_pooled_fractions_tie_when_their_sums_do():
    (tableau,) = read_dataset([HEADER, ["x", "a", 1, 0.1, 0.2], ["", "b", 0, 0.3, 0]]).tableaux
    assert tableau.best((0b11,), pooled=True) == 0b11


@pytest.mark.parametrize(("name", "encoding"), [("éñ", "mac_roman"), ("čř", "cp1250")])
def test_another_encoding_gets_a_note_and_an_option(save, name, encoding):
    path = save(f",,,{name}\nx,a,1,1\n,b,0,0\n", encoding=encoding)
    assert "read as Windows-1252" in olsim.rank(path).notes[0]
    assert "read as Windows-1252" in olsim.join(path).notes[0]
    assert olsim.rank(path, encoding=encoding).dataset.con.names == (name,)
    assert olsim.join(path, encoding=encoding).constraints == [name]
    scenario = save(f'title = "ʃ"\ndata = "data.txt"\nencoding = "{encoding}"', "s.toml")
    loaded = olsim.Scenario.load(scenario)
    assert (loaded.title, loaded.universe.con.names, loaded.notes) == ("ʃ", (name,), [])


def test_a_bad_byte_in_utf_8_is_found(cli, tmp_path):
    (tmp_path / "d.csv").write_bytes(",,,A\né,a,1,1\n,b".encode() + b"\xe9,0,0\n")
    assert "'Ã©' looks wrong" in cli("rank", "d.csv").stderr
    assert "line 3: the byte 0xe9 is not utf-8" in cli.error("run", "d.csv", "--encoding", "utf-8")
    with pytest.raises(olsim.OlsimError, match="unknown encoding 'roman'"):
        olsim.rank(tmp_path / "d.csv", encoding="roman")
    with pytest.raises(olsim.OlsimError, match="goes with a text file"):
        olsim.rank([HEADER, ["x", "a", 1, 0, 0]], encoding="cp1250")


def words(save, header, rows):
    path = save("\n".join(map(",".join, [header, *rows])), "words.csv")
    scenario = olsim.Scenario.load({"system": "stress-length", "words": path})
    heard = [datum.word for datum in scenario.community(lexical=True).meant]
    return [[(m.name, m.category) for m in word.morphemes] for word in heard], scenario.notes


def test_the_headings_of_a_word_table_decide(save):
    usual = words(save, ["root", "suffix", "output"], WORDS)
    assert usual[0][0] == [("pa", "root"), ("ka", "suffix")]
    for header in (["output", "suffix", "root"], ["Output", "Suffixes", "Stem"]):
        assert words(save, header, [row[::-1] for row in WORDS]) == usual


@pytest.mark.parametrize("typed", ["sa\u0301", "-sá"])
def test_a_morpheme_typed_another_way_is_the_same_morpheme(save, typed):
    header = ["root", "suffix", "output"]
    assert words(save, header, [*WORDS[:2], ("tá", typed, "tá.sa")]) == words(save, header, WORDS)


def test_a_name_may_have_a_hyphen_and_a_capital_is_noted(save):
    rows = [("pa", "1-SG", "pá.ka"), ("Pa", "sá", "pa.sá")]
    heard, notes = words(save, ["root", "suffix", "output"], rows)
    assert heard[0][1] == ("1-SG", "suffix")
    assert "pa and Pa differ only in capitals" in notes[0]


def test_for_lfcd_a_fixed_ranking_makes_no_constraint_active(db):
    rows = [["", "", "", "F:a", "F:b", "F:c", "M"], ["x", "y", 1, 0, 0, 0, 1], ["", "z", 0, 1]]
    ranking = olsim.rank(rows, "lfcd", fixed="F:c >> F:b")
    assert ranking.hierarchy == [["F:a"], ["M"], ["F:c"], ["F:b"]]
    online = olsim.run(rows, ["lfcd"], db=db, fixed="F:c >> F:b")
    assert online[0].hierarchy == ranking.hierarchy


def test_otsoft_gets_faithfulness_in_the_full_names_and_abbreviations_in_the_matrix(tmp_path, db):
    rows = [
        ["", "", "", "Parse", "Id (asp)", "Maximal onset", "Dep"],
        ["", "", "", "Prs", "Id", "Ons", ""],
        ["x", "y", 1, 1, 0, 0, 0],
        ["", "z", 0, 0, 0, 1, 0],
    ]
    olsim.export(rows, tmp_path / "t.txt", faithfulness=["Parse", "Id (asp)", "Dep"])
    full, short, *_ = (
        line.split("\t")[3:] for line in (tmp_path / "t.txt").read_text().split("\n")
    )
    assert full == ["F:Parse", "F:Id (asp)", "M:Maximal onset", "Dep"]
    assert short == ["Prs", "Id", "Ons", "Dep"]
    olsim.run(rows, ["cd"], db=db)
    olsim.export(rows, tmp_path / "a.txt", "apriori")
    olsim.export(None, tmp_path / "b.txt", "apriori", run=1, db=db)
    for name in ("a.txt", "b.txt"):
        assert (tmp_path / name).read_text().startswith("\tPrs\tId\tOns\tDep\nPrs\t")
