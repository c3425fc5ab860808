"""A plug-in's events: declared, logged, shown in SQL, and replayed without its code."""

from typing import Literal, NamedTuple

import pytest
from msgspec.structs import astuple

import olsim
from olsim.experiment.rebuilding import read_trajectory
from olsim.learners.cd import ConstraintDemotion
from olsim.learners.events import EVENTS
from olsim.log.connection import open_log
from olsim.log.layout import built_in_views
from olsim.ot.erc import Erc
from olsim.ot.hierarchy import Hierarchy


def saying(*said, declared=None):
    """A learner that yields these events at the start."""

    class Talker(ConstraintDemotion):
        events = tuple(map(type, said)) if declared is None else declared

        def start(self, chance):
            yield from super().start(chance)
            yield from said

    return Talker


def event(name, **hints):
    return type(olsim.Event)(name, (olsim.Event,), {"__annotations__": hints})


class Pair(NamedTuple):
    name: str
    weight: float | None


class SecondThought(olsim.Event):
    order: int
    mood: Literal["calm", "cross"]
    erc: Erc
    hierarchy: Hierarchy | None
    pairs: tuple[Pair, ...]
    weights: tuple[float, ...]
    sure: bool = False


def test_an_event_is_in_sql_and_replays_as_it_was(db):
    said = [
        SecondThought(2**40, "calm", Erc(1, 6), (9, 6), (Pair("'x", None), Pair("é", 0.1)), (1.5,)),
        event("Paused")(),
        SecondThought(-1, "cross", Erc(2, 0), None, (), (), sure=True),
    ]
    olsim.run("broihier-cycle", [saying(*said)], db=db)
    first, second = olsim.query("FROM second_thought ORDER BY seq", db=db)
    assert (first["run_id"], first["step"], first["order"]) == (1, 0, 2**40)
    assert (first["erc"], first["hierarchy"]) == ("A >> B, C", "A D | B C")
    assert (second["hierarchy"], second["sure"]) == (None, True)
    assert olsim.query("FROM paused", db=db) == [{"run_id": 1, "step": 0, "seq": 2}]
    with open_log(db) as log:
        trajectory = read_trajectory(log, 1)
    _, *replayed = trajectory.step(0).events
    assert list(map(astuple, replayed)) == list(map(astuple, said))
    assert replayed[1].describe(trajectory.con) == "paused"


def test_names_that_clash_get_views_of_their_own(db):
    for said in (
        event("Doubted", reason=str)("why"),
        event("Doubted", reason=str, depth=int)("deep", 2),
        event("Doubted", reason=int)(7),
        event("Errors", count=int)(3),
    ):
        olsim.run("broihier-cycle", [saying(said)], db=db)

    def ask(sql):
        return [tuple(row.values()) for row in olsim.query(sql, db=db)]

    doubts = ask("SELECT run_id, reason, depth FROM doubted ORDER BY 1")
    assert doubts == [(1, "why", None), (2, "deep", 2)]
    assert ask("SELECT run_id, reason FROM doubted_2") == [(3, 7)]
    assert ask("SELECT run_id, count FROM errors_2") == [(4, 3)]
    assert ask("SELECT DISTINCT erc FROM errors WHERE step = 1") == [("A >> B",)]


class Forgot(olsim.Event):
    def apply(self, state):
        return state


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (saying(event("Doubted")(), declared=()), r"does not declare.*events = \(Doubted,\)"),
        (saying(declared=SecondThought), "must be a tuple"),
        (saying(Forgot()), "must replay without its code"),
        (saying(event("Listed", items=list[int])([])), r"cannot hold Listed\.items"),
        (saying(event("Stepped", step=int)(1)), "rename that field"),
    ],
)
def test_an_event_that_would_be_lost_is_refused(learner, message, db):
    with pytest.raises(olsim.OlsimError, match=message):
        olsim.run("broihier-cycle", [learner], db=db)


def test_every_built_in_event_has_a_view():
    assert [kind for kind in EVENTS if f"event_{kind.table}" not in built_in_views()] == []


def test_a_view_gives_the_grammar_in_force_at_each_step(db):
    runs = olsim.run("broihier-cycle", ["broihier", "gla"], order="listed", budget=12, db=db)
    for run in runs:
        rows = olsim.query(f"FROM grammars WHERE run_id = {run.run_id} ORDER BY step", db=db)
        assert len(rows) == run.forms + 1
        for row in rows[::3]:
            state = olsim.replay(run.run_id, row["step"], db=db)
            assert (row["strata"], row["values"] or {}) == (state.hierarchy, state.values)
