import csv

import duckdb
import pytest

import olsim

ROWS = [["", "", "", "=Max", "*Coda"], ["=1+1", "-ta", 1, 1, 0], ["", "@SUM(A1)", 0, 0, 1]]


@pytest.fixture
def data(tmp_path):
    with (path := tmp_path / "data.csv").open("w", newline="") as file:
        csv.writer(file).writerows(ROWS)
    return path


def cells(path, delimiter=","):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return [cell for row in csv.reader(file, delimiter=delimiter) for cell in row]


@pytest.mark.parametrize(
    ("name", "options", "delimiter"),
    [("t.txt", (), "\t"), ("t.csv", (), ","), ("e.csv", ("--to", "ercs"), ",")],
)
def test_tables_rank_as_their_source_and_hold_no_formula(cli, data, name, options, delimiter):
    cli("export", data, "-o", name, *options)
    written = cells(data.parent / name, delimiter)
    assert "'=Max" in written
    assert not any(cell.startswith(("=", "-", "@")) for cell in written)
    assert olsim.rank(data.parent / name).hierarchy == [["*Coda"], ["=Max"]]


def test_a_grammar_goes_to_otsoft_as_a_priori_rankings(data, tmp_path):
    olsim.export(data, matrix := tmp_path / "g.txt", "apriori", hierarchy="=Max >> *Coda")
    assert not olsim.rank(data, apriori=matrix).consistent


def test_no_file_is_replaced_unasked(cli, data):
    old = data.with_name("old.csv")
    old.write_text("mine")
    assert "--force" in cli.error("export", data, "-o", old)
    assert old.read_text() == "mine"
    assert "is an input" in cli.error("export", data, "-o", data, "--force")
    cli("export", data, "-o", old, "--force")
    assert old.read_bytes().startswith(b"Input,Output")


def test_what_a_format_leaves_out_is_said(data, tmp_path):
    notes = olsim.export(data, tmp_path / "t.csv", fixed="*Coda >> =Max", faithfulness="=Max")
    assert "fixed rankings" in notes[0]
    assert "faithfulness" in notes[1]


def test_a_log_goes_to_csv_and_parquet(cli, data, db, tmp_path):
    _, run = olsim.run(data, ["cd", "bcd"], db=db)
    cli("export", "-o", "runs.parquet")
    runs = duckdb.read_parquet(str(tmp_path / "runs.parquet")).select("run_id, learner")
    assert runs.fetchall() == [(1, "cd"), (2, "bcd")]
    cli("export", db, "--view", "strata", "--run", run.run_id, "-o", "strata.csv")
    with (tmp_path / "strata.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    assert {row[header.index("run_id")] for row in rows} == {"2"}
    assert any("'=Max" in row for row in rows)
    assert not any(cell.startswith("=") for row in rows for cell in row)
    assert "did you mean 'strata'" in cli.error("export", "--view", "stratta", "-o", "x.csv")


def test_a_runs_grammar_goes_to_praat(cli, data, db, tmp_path):
    olsim.run(data, ["cd"], db=db)
    cli("export", "--run", 1, "-o", "g.OTGrammar")
    assert olsim.Scenario.load(tmp_path / "g.OTGrammar").dataset().values == (80, 100)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("t.docx", {}, "cannot tell a format"),
        ("t.txt", {"to": "prat"}, "did you mean 'praat'"),
        ("t.parquet", {}, "are for a log"),
        ("t.txt", {"to": "apriori", "fixed": "=Max >> *Coda"}, "inconsistent"),
    ],
)
def test_a_bad_request_writes_nothing(data, tmp_path, name, options, message):
    with pytest.raises(olsim.OlsimError, match=message):
        olsim.export(data, tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == [data]


def test_a_praat_grammar_with_no_data_is_ranked_by_its_values(data, tmp_path):
    olsim.export(data, path := tmp_path / "g.OTGrammar", hierarchy="=Max >> *Coda")
    ranking = olsim.rank(path)
    assert ranking.hierarchy == [["=Max"], ["*Coda"]]
    assert ranking.predictions()[0]["outputs"] == ["@SUM(A1)"]
