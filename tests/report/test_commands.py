"""`olsim report` and `olsim plot`, as a user meets them."""

import os
import shutil

import pytest

import olsim
from olsim.learners.cd import ConstraintDemotion
from olsim.report import page


def report(db, **picked):
    return olsim.write_report(db.with_suffix(".html"), db=db, force=True, **picked).read_text(
        "utf-8"
    )


def test_a_report_covers_the_whole_log_unless_parts_are_picked(cli, page_of, broihier, tmp_path):
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    cli("report", "--db", broihier, "--run", 3, "--run", 5, "--exploration", 1, env=ascii_locale)
    ids = ["runs", "experiment-1", "experiment-2", "exploration-1"]
    for path, wanted in [(page_of(broihier), ids[1:]), (tmp_path / "report.html", ids[::3])]:
        text = path.read_text("utf-8")
        assert [id for id in ids if f'<section id="{id}">' in text] == wanted
        assert "http" not in text


@pytest.mark.parametrize(
    ("suffix", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("PNG", b"\x89PNG")]
)
def test_the_suffix_picks_the_format(broihier, tmp_path, suffix, start):
    olsim.plot("strata", tmp_path / f"a.{suffix}", runs=[1], db=broihier)
    assert (tmp_path / f"a.{suffix}").read_bytes().startswith(start)


def test_no_file_is_replaced_unasked_and_never_the_log(cli, broihier, tmp_path):
    (mine := tmp_path / "report.html").write_text("mine")
    assert "--force" in cli.error("report", "--db", broihier)
    assert mine.read_text() == "mine"
    olsim.write_report(mine, runs=[1], db=broihier, force=True)
    assert "broihier cycled" in mine.read_text("utf-8")
    log = shutil.copy(broihier, tmp_path / "log.svg")
    assert "is a log" in cli.error("plot", "--db", log, "-o", "log.svg", "--force")
    assert log.read_bytes() == broihier.read_bytes()


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("strta", {}, "did you mean 'strata'"),
        ("strata", {"output": "a.docx"}, ".svg or .pdf or .png"),
        ("strata", {"runs": [9999]}, "no run 9999"),
        ("strata", {"experiment": 7}, "no experiment 7: they are numbered up to 2"),
        ("strata", {"experiment": 2}, "needs single runs"),
        ("order", {"runs": [1]}, "needs a sweep"),
        ("states", {"experiment": 1}, "needs an exploration"),
        ("values", {}, "only a gradual learner"),
        ("hasse", {"runs": [1, 2]}, "of one run"),
        ("generations", {}, "olsim evolve"),
        ("languages", {}, "has one language"),
        ("curves", {"runs": [5]}, "no probes"),
    ],
)
def test_a_figure_that_cannot_be_drawn_says_why(broihier, kind, options, message):
    with pytest.raises(olsim.OlsimError, match=message):
        olsim.plot(kind, db=broihier, **options)


def test_an_unfinished_sweep_says_so(db):
    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        olsim.sweep("broihier-cycle", ["cd"], orders=900_000, jobs=1, db=db, progress=stop)
    done = olsim.query("FROM experiments", db=db)[0]["finished_runs"]
    warning = f"Unfinished: {done:,} of 900,000 runs"
    text = report(db)
    assert f'<p class="warning">{warning}.' in text
    assert "olsim sweep <span>--resume</span> <span>--experiment</span> 1" in text
    assert warning in olsim.plot("outcomes", db=db).svg()


def test_a_sweep_that_never_began_says_so(db):
    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        olsim.sweep("broihier-cycle", ["cd"], orders=10, jobs=1, db=db, progress=stop)
    assert "Unfinished: 0 of 10 runs" in report(db)


def test_many_runs_make_a_small_page(db):
    olsim.sweep("broihier-cycle", ["broihier"], orders=10**5, summary_only=True, jobs=1, db=db)
    text = report(db)
    assert "Of 100,000 runs, only these can be stepped through" in text
    assert len(text) < 300_000


def test_a_page_of_many_experiments_says_which_it_leaves_out(db, monkeypatch):
    monkeypatch.setattr(page, "MAX_SECTIONS", 1)
    for _ in range(3):
        olsim.run("broihier-cycle", ["cd"], db=db)
    text = report(db)
    assert text.count("Only listed here") == 2
    assert '<section id="experiment-3">' in text
    assert report(db, experiments=[1, 2]).count("<section") == 2


def test_a_summary_only_sweep_outlives_its_learner(db):
    class Gone(ConstraintDemotion):
        pass

    olsim.sweep("broihier-cycle", [Gone], orders=5, summary_only=True, jobs=1, db=db)
    text = report(db)
    assert "Gone converged in every run" in text
    assert "It cannot be rebuilt" in text
