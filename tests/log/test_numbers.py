"""Events that are stored as numbers have the names, text and measures that Con gives them."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import olsim
from olsim.experiment.rebuilding import read_trajectory
from olsim.learners.events.ranking import Erred, Revised
from olsim.log.connection import open_log
from olsim.log.numbers import Rankings, levels_of, read_hierarchy
from olsim.ot.con import MAX_CONSTRAINTS
from olsim.ot.hierarchy import by_value, moved, r_measure, s_measure

WIDTH = 7
hierarchies = st.lists(st.integers(0, 4), min_size=WIDTH, max_size=WIDTH).map(by_value)


@settings(max_examples=60)
@given(hierarchies, hierarchies, st.integers(0, 2**WIDTH - 1))
def test_many_hierarchies_at_once_agree_with_one_at_a_time(before, after, faithfulness):
    both = [before, after]
    ranked = Rankings(levels_of(both, WIDTH), faithfulness)
    assert [read_hierarchy({"ranking": row}) for row in ranked.rankings.tolist()] == both
    assert ranked.r_measures.tolist() == [r_measure(h, faithfulness) for h in both]
    assert ranked.s_measures.tolist() == [s_measure(h, faithfulness) for h in both]
    (demoted,) = ranked.demoted(np.array([0]), np.array([1]))
    assert sum(1 << c for c in np.flatnonzero(demoted).tolist()) == moved(before, after)


@pytest.mark.parametrize("hierarchy", [(1, 2), (3, 6), ()])
def test_a_hierarchy_must_rank_each_constraint_once(hierarchy):
    with pytest.raises(olsim.OlsimError, match="each constraint once"):
        levels_of([hierarchy], 3)


def test_the_views_name_the_largest_con(db):
    names = [f"{random.Random(c).choice(['Id', 'No'])} {c},-|" for c in range(MAX_CONSTRAINTS)]
    ercs = {f"e{i}": "".join(random.Random(i).choices("WLe", k=len(names))) for i in range(3)}
    olsim.run({"constraints": names, "ercs": ercs}, ["cd"], budget=3, db=db)
    with open_log(db) as log:
        trajectory = read_trajectory(log, 1)
    con = trajectory.con
    revisions = [event for event in trajectory.events() if isinstance(event, Revised)]
    errors = [event.erc for event in trajectory.events() if isinstance(event, Erred)]

    def ask(columns, view):
        rows = olsim.query(f"SELECT {columns} FROM {view} ORDER BY step", db=db)
        return [list(row.values()) for row in rows]

    assert len(revisions) == 3
    assert ask("before, strata, demoted", "revisions") == [
        [con.show_hierarchy(e.before), con.strata(e.after), con.named(moved(e.before, e.after))]
        for e in revisions
    ]
    assert ask("erc, w, l", "errors") == [
        [con.show_erc(erc), con.named(erc.w), con.named(erc.l)] for erc in errors
    ]
