"""A learner from outside the package, with its own event, option and memory."""

import pytest

import olsim

WARY = """
import olsim


class Doubted(olsim.Event):
    reason: str


class Wary(olsim.ErrorDriven):
    events = (Doubted,)

    class Options(olsim.Options):
        patience: int = 1

    def revise(self, state, datum, errors, chance):
        error = errors[0]
        count = state.recall(error.pair) + 1
        if count < self.options.patience:
            yield Doubted(f"{error.pair}: {count:g} so far")
            yield olsim.Remembered(error.pair, count)
            return
        yield olsim.Remembered(error.pair, 0)
        after = olsim.enforce(olsim.demote(state.hierarchy, error.erc), self.con.fixed)
        yield from olsim.revision(state.hierarchy, after, error.pair)
"""


@pytest.fixture
def wary():
    names = {"__name__": __name__}
    exec(WARY, names)
    return names["Wary"]


def test_it_is_swept_on_two_jobs_and_replays_without_its_file(cli, db):
    (cli.folder / "wary.py").write_text(WARY)
    sweep = "sweep", "broihier-cycle", "-l", "wary:Wary", "--orders", 40, "--jobs", 2
    conditions = cli.json(*sweep, "--vary", "patience=1,2,3")["conditions"]
    (cli.folder / "wary.py").unlink()
    assert [(c["varied"], c["outcomes"]) for c in conditions] == [
        ({"patience": patience}, {"converged": 40}) for patience in (1, 2, 3)
    ]
    doubts = olsim.query(
        """SELECT varied, min(run_id) AS run FROM doubted JOIN runs USING (run_id)
        WHERE reason LIKE '%: 2 so far' GROUP BY varied""",
        db=db,
    )
    assert doubts == [{"varied": "patience=3", "run": 81}]
    (logged,) = olsim.query("SELECT strata FROM runs WHERE run_id = 81", db=db)
    assert cli.json("replay", 81)["hierarchy"] == logged["strata"]


def test_it_has_its_own_options_and_those_that_it_inherits(wary):
    options = wary.configure(patience=3)
    assert (options.patience, options.ties, wary.configure().patience) == (3, "conflict", 1)


@pytest.mark.parametrize(
    ("learners", "keys", "message"),
    [
        (None, {"patience": "much"}, "patience: expected a whole number"),
        (None, {"patiense": 2}, "did you mean 'patience'"),
        (["cd"], {"patience": 2}, "unknown key 'patience'"),
    ],
)
def test_a_bad_option_is_named(wary, db, learners, keys, message):
    with pytest.raises(olsim.OlsimError, match=message):
        olsim.run("broihier-cycle", learners or [wary], db=db, **keys)
