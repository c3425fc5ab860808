"""`olsim rank`, on small files of our own and against OTSoft's results on public ones."""

import re

import pytest

import olsim
from olsim.formats.read import read_dataset

# Aspiration contrasts before a vowel only; /ath/ and /tha-th/ are never heard.
ASPIRATION = """\
,,,Id(asp),Id(asp)/_V,*Asp,*Coda
tha,tha,1,,,1
,ta,,1,1
at,at,1,,,,1
,ath,,1,,1,1
ath,ath,,,,1,1
,at,,1,,,1
"""


@pytest.fixture
def data(tmp_path):
    (path := tmp_path / "asp.csv").write_text(ASPIRATION)
    return path


def strata(text):
    return [stratum.split(", ") for stratum in text.split(" | ")]


@pytest.mark.parametrize(
    ("options", "hierarchy", "r"),
    [
        ((), "*Coda | Id(asp) | *Asp | Id(asp)/_V", 3),
        (("--algorithm", "rcd"), "Id(asp), Id(asp)/_V, *Coda | *Asp", 0),
        (("--algorithm", "lfcd"), "*Coda | Id(asp)/_V | *Asp | Id(asp)", 3),
        (("--algorithm", "max-r"), "*Coda | Id(asp) | *Asp | Id(asp)/_V", 3),
        (("-f", "Id(asp)"), "Id(asp)/_V, *Coda | *Asp | Id(asp)", 3),
    ],
)
def test_algorithms(cli, data, options, hierarchy, r):
    result = cli.json("rank", data, *options)
    assert result["consistent"]
    assert (result["hierarchy"], result["r_measure"]) == (strata(hierarchy), r)


def test_the_screen_shows_every_analysis(cli, data):
    screen = cli("rank", data).stdout
    for expected in (
        "Faithfulness: Id(asp), Id(asp)/_V",
        "Stratum 2: {Id(asp)} tied with {Id(asp)/_V}",
        "/tha/ tha ~ ta",
        "Skeletal Basis\nId(asp) or Id(asp)/_V >> *Asp",
        "Most Informative Basis\nId(asp) or Id(asp)/_V >> *Asp",
        "without any one of them, but not all",
        "/at/: ath (by at)",
        "Admitted but never heard: ath",
    ):
        assert expected in screen


def test_ties_are_listed_on_request_and_drawn_by_a_seed(cli, data):
    tied = [found["hierarchy"] for found in cli.json("rank", data, "--ties")["tied_hierarchies"]]
    drawn = {str(olsim.rank(data, seed=seed).hierarchy) for seed in range(8)}
    assert len(tied) == 2
    assert sorted(map(strata, drawn)) == tied


def test_a_grammar_is_run_over_other_tableaux(cli, data, tmp_path):
    test = ",,,*Coda,*Asp,Id(asp)/_V,Id(asp)\nith,ith,1,1,1\n,it,,1,,,1\n"
    (tmp_path / "test.csv").write_text(test)
    result = cli.json("rank", data, "-a", "lfcd", "--test", "test.csv")
    wrong = {"input": "ith", "outputs": ["it"], "heard": ["ith"], "right": False}
    assert (result["predictions"], result["unattested"]) == ([wrong], ["it"])
    (tmp_path / "test.csv").write_text(test.replace("*Coda", "NoCoda"))
    assert "only the grammar has the constraint '*Coda'" in cli.error(
        "rank", data, "--test", "test.csv"
    )


def test_a_logged_grammar_and_a_given_one_are_run_over_the_rich_base(cli, data, db):
    (run,) = olsim.run(data, ["lfcd"], db=db)
    assert run.outcome == "converged"
    logged = cli.json("rank", "--run", run.run_id, "--all")
    assert logged["hierarchy"] == olsim.rank(data, "lfcd").hierarchy
    assert logged["unattested"] == []
    assert re.search(r"/tha/ +ta +tha \(wrong\)", cli("rank", data, "--hierarchy", "*Asp").stdout)


def test_a_scenario_is_ranked_over_its_rich_base():
    ranking = olsim.rank("pbs-voicing")
    assert (ranking.r_measure, ranking.unattested()) == (10, ["abza"])


def test_inconsistent_data_are_a_result_with_the_smallest_conflict(cli, tmp_path):
    (tmp_path / "e.csv").write_text(",A,B,C\nab,W,L,e\nbc,e,W,L\nca,L,e,W\nba,L,W,e\n")
    result = cli.json("rank", "e.csv")
    assert (result["consistent"], result["hierarchy"], result["r_measure"]) == (False, None, None)
    assert [pair["pair"] for pair in result["conflict"]] == ["ab", "ba"]
    assert "ab needs A >> B\nba needs B >> A" in cli("rank", "e.csv").stdout


def test_rivals_that_cannot_lose_are_named():
    rows = [["x", "a", 1, 1], ["", "twin", 0, 1], ["y", "b", 1, 1], ["", "better", 0, 0]]
    ranking = olsim.rank([["", "", "", "A"], *rows])
    assert not ranking.consistent
    assert "/x/, a and twin" in ranking.hopeless[0]
    assert "/y/, b can never win: no constraint prefers it to better" in ranking.hopeless[1]


def test_several_winners_or_none_are_never_settled_silently():
    rows = [["", "", "", "A", "B"], ["x", "a", 0.3, 0, 1], ["", "b", 0.7, 1, 0]]
    assert not (varying := olsim.rank(rows)).consistent
    assert "Several outputs are heard for /x/" in varying.notes[0]
    assert olsim.rank(rows, most_frequent=True).hierarchy == [["B"], ["A"]]
    rows[1][2] = 0.7
    with pytest.raises(olsim.OlsimError, match="a and b are equally frequent"):
        olsim.rank(rows, most_frequent=True)
    rows[1][2] = rows[2][2] = 0
    assert "No winner is marked" in (unheard := olsim.rank(rows)).notes[0]
    assert unheard.predictions()[0]["outputs"] == ["a", "b"]


def test_lfcd_says_what_it_cannot_do_with_bare_ercs():
    ranking = olsim.rank([["", "M", "F:1", "F:2"], ["e1", "L", "W", "W"]], "lfcd")
    assert ranking.hierarchy == [["F:1", "F:2"], ["M"]]
    assert "could not favour specific" in ranking.notes[0]


def test_long_tables_are_shortened_and_names_are_not_markup(cli, tmp_path):
    rows = "".join(f"[bold]e{i},W,L\n" for i in range(50))
    (tmp_path / "e.csv").write_text(",[/red],B\n" + rows)
    short, whole = cli("rank", "e.csv").stdout, cli("rank", "e.csv", "--all").stdout
    assert (short.count("[bold]e"), whole.count("[bold]e")) == (20, 50)
    assert "... and 30 more" in short
    assert "[/red] >> B" in short


def test_bad_requests(cli, data):
    assert "did you mean 'lfcd'" in cli.error("rank", data, "-a", "lfdc")
    assert "a data file or scenario" in cli.error("rank")
    assert "only one of" in cli.error("rank", data, "-a", "rcd", "--hierarchy", "*Asp")


def otsoft_results(path):
    """The strata, the basis and the unnecessary constraints in OTSoft's report."""
    text = path.read_text(encoding="cp1252")
    blocks = text[: text.index("2. Tableaux")].split("Stratum #")[1:]
    found = [re.findall(r"^ {6}(.+?) {2,}(.+)$", block, re.M) for block in blocks]
    full = {short.strip(): name for block in found for name, short in block}
    arguments = re.findall(r"^ +(.+) >> \{? ?(.+?) ?\}?$", text, re.M)
    return (
        [[name for name, _ in block] for block in found],
        sorted(([full[w]], [full[name] for name in l.split(", ")]) for w, l in arguments),
        {full[name] for name in re.findall(r"^ +(\S+) +Not necessary", text, re.M)},
    )


@pytest.mark.parametrize(
    ("report", "basis"),
    [("rcd_mib", "most_informative_basis"), ("bcd", "skeletal_basis"), ("lfcd", "skeletal_basis")],
)
def test_ilokano_equals_otsoft(public_data, report, basis):
    ranking = olsim.rank(public_data / "hayes_IlokanoHiatus.txt", report.split("_")[0])
    ours = sorted((erc["w"], erc["l"]) for erc in getattr(ranking, basis))
    theirs = otsoft_results(public_data / f"hayes_IlokanoHiatus.expected_{report}.txt")
    assert (ranking.hierarchy, ours, set(ranking.unnecessary)) == theirs
    assert ranking.unnecessary_together


def test_north_estonian_equals_otsofts_trace(public_data):
    trace = (public_data / "vesik_NEst.expected_lfcd.txt").read_text(encoding="cp1252")
    last = trace.split("Results so far:")[-1].split("Markedness constraints")[0]
    expected = [block.split() for block in re.split(r"Stratum \d.*?:", last)[1:]]
    assert olsim.rank(public_data / "vesik_NEst.txt", "lfcd").hierarchy == expected


def test_pseudo_korean(public_data):
    path = public_data / "bi_HayesPseudoKorean.txt"
    ranking = olsim.rank(path, "lfcd")
    assert ranking.hierarchy == strata(
        "*dh | Ident (asp)/_V | *[+v][-v][+v], *aspiration | *[-son/+voice] | "
        "Ident (asp), Ident (voice), Ident (voice)/_V"
    )
    tied = [(t["hierarchy"][1], t["r_measure"]) for t in olsim.rank(path).tied_hierarchies]
    assert tied == [(["Ident (asp)"], 13), (["Ident (asp)/_V"], 13)]


def test_azba(public_data):
    ranking = olsim.rank(public_data / "bi_azba.txt")
    assert ranking.hierarchy[:3] == strata("M:Agree(voi) | F:stop-voi | M:*b, M:*z")
    assert ranking.r_measure == 10


def test_every_public_file_loads(public_data):
    others = re.compile(r"expected|README|apriori|stress_length|^\.")
    paths = [path for path in public_data.glob("*.*") if not others.search(path.name)]
    assert len(paths) >= 17
    for path in [*paths, public_data / "stress" / "tableaux.csv"]:
        dataset = read_dataset(path)
        assert dataset.tableaux or dataset.ercs, path
    apriori = public_data / "hayes_Tiny_apriori.txt"
    con = read_dataset(public_data / "hayes_Tiny.xls", apriori=apriori).con
    assert list(map(con.show_erc, con.fixed)) == ["*No Onset >> Max(t)"]


def test_ranking_does_not_wait_for_duckdb_or_scipy(cli):
    imports = cli("rank", "pbs-voicing", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"duckdb", "scipy"}
