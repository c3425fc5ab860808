"""Every release opens the logs of every format, whole. `formats.py` keeps one of each."""

import json
from dataclasses import replace

import duckdb
import pytest

import olsim
from olsim.api.results import Snapshot
from olsim.experiment.rebuilding import read_trajectory
from olsim.experiment.verifying import first_difference
from olsim.log.connection import open_log
from olsim.log.migrations import MIGRATIONS
from olsim.log.schema import FORMAT_VERSION
from olsim.log.sql import value
from tests.log.formats import FROZEN, columns, expected, thaw


@pytest.fixture(params=FROZEN)
def version(request):
    return request.param


@pytest.fixture
def old(version, tmp_path):
    return thaw(version, tmp_path)


def test_every_view_keeps_its_rows_and_columns_read_or_upgraded(version, old):
    def contents(log):
        return {
            view: log.execute(
                f"""SELECT {", ".join(f'"{name}"' for name in names)} FROM "{view}" ORDER BY ALL"""
            ).fetchall()
            for view, names in views.items()
        }

    views = {name: c for name, c in columns(old, "VIEW").items() if not name.startswith("log_")}
    with duckdb.connect(old, read_only=True) as log:
        stored = contents(log)
    assert {view: len(rows) for view, rows in stored.items()}.items() <= expected(version)[
        "rows"
    ].items()
    with open_log(old) as log:
        assert contents(log) == stored
    with open_log(old, write=True):
        pass
    with duckdb.connect(old, read_only=True) as log:
        assert contents(log) == stored


def test_every_run_replays_and_verifies_and_the_file_is_untouched(version, old, tmp_path):
    before = old.read_bytes()
    with open_log(old) as log:
        for run_id, hierarchy in enumerate(expected(version)["hierarchies"], 1):
            assert str(Snapshot.of(read_trajectory(log, run_id)).hierarchy) == hierarchy
            assert first_difference(log, run_id) is None
    assert old.read_bytes() == before
    assert list(tmp_path.iterdir()) == [old]


def test_appending_gives_it_the_tables_and_views_of_a_new_log(version, old, db):
    assert olsim.run("gangs", db=old)[0].run_id == len(expected(version)["hierarchies"]) + 1
    olsim.run("gangs", db=db)
    for kind in ("BASE TABLE", "VIEW"):
        assert columns(old, kind) == columns(db, kind)
    assert olsim.verify(1, db=old) is None


def test_the_tables_change_only_with_the_format_version(db, tmp_path):
    """Until a format is frozen for its release, its tables may still change."""
    assert FROZEN in (list(range(1, FORMAT_VERSION)), list(range(1, FORMAT_VERSION + 1)))
    assert list(MIGRATIONS) == list(range(1, FORMAT_VERSION))
    olsim.run("gangs", db=db)
    same = columns(db, "BASE TABLE") == columns(thaw(FROZEN[-1], tmp_path), "BASE TABLE")
    assert same == (FROZEN[-1] == FORMAT_VERSION)


def test_a_released_format_is_frozen():
    assert FORMAT_VERSION in FROZEN or "dev" in olsim.__version__


def test_a_migration_restates_settings_and_fills_columns(tmp_path, monkeypatch):
    def restatement(document, keys, learner):
        return keys | {"about": f"{learner} in {document['title']}"}

    migration = MIGRATIONS[1]
    changes = {"log_outcomes": {"name": "old.name"}, "log_data": {"form": "upper(old.form)"}}
    monkeypatch.setitem(
        MIGRATIONS,
        1,
        replace(migration, restatements=[restatement], columns={**migration.columns, **changes}),
    )
    old = thaw(1, tmp_path)
    for write in (False, True):
        with open_log(old, write=write) as log:
            settings = value(log, "SELECT parameters FROM log_conditions WHERE condition_id = 2")
            assert json.loads(settings)["about"].startswith("cd in ")
            assert "broihier in" in value(log, "SELECT document FROM log_explorations")
            assert value(log, "SELECT bool_and(form = upper(form)) FROM presentations")


def test_a_mended_view_reaches_a_log_and_the_users_own_are_kept(tmp_path):
    old = thaw(1, tmp_path)
    with duckdb.connect(old) as log:
        log.execute("CREATE OR REPLACE VIEW notes AS SELECT 'wrong' AS note")
        log.execute("CREATE VIEW mine AS FROM runs; CREATE TABLE grammars AS SELECT 7 AS n")
    assert olsim.query("SELECT note FROM notes", db=old) != [{"note": "wrong"}]
    olsim.run("gangs", ["cd"], db=old)
    with duckdb.connect(old) as log:
        assert value(log, "SELECT note FROM notes") != "wrong"
        assert value(log, "SELECT count(*) FROM mine") == 19
        assert value(log, "FROM my_grammars") == 7
