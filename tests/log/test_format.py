"""A log of format 1, which every later release must open whole.

It was made by these commands, and must never be made again:

    olsim run broihier-cycle
    olsim run losing-track -l conservative -l bcd --set noise=0.2 --order sampled
    olsim run merchant-online
    olsim run merchant-l1-l2
    olsim run pater-wlw --set budget=20
    olsim run metrical-stress -l cd -l idl --set budget=10
    olsim sweep broihier-cycle -l conservative --orders 5 --summary-only
    olsim explore broihier-cycle -l broihier
"""

import json
import lzma
from pathlib import Path

import pytest

import olsim
from olsim.log.schema import FORMAT_VERSION

HERE = Path(__file__).parent
COLUMNS = """SELECT table_name, column_name, data_type FROM information_schema.columns
    ORDER BY table_name, ordinal_position"""
EXPECTED = json.loads((HERE / "format-1.json").read_text("utf-8"))


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "format-1.duckdb"
    path.write_bytes(lzma.decompress((HERE / "format-1.duckdb.xz").read_bytes()))
    return path


def test_every_view_is_whole(old):
    assert {v: len(olsim.query(f"FROM {v}", db=old)) for v in EXPECTED["rows"]} == EXPECTED["rows"]


def test_every_run_replays_and_verifies(old):
    for run_id, hierarchy in enumerate(EXPECTED["hierarchies"], 1):
        assert str(olsim.replay(run_id, db=old).hierarchy) == hierarchy
        assert olsim.verify(run_id, db=old) is None


def test_it_can_be_appended_to_and_reported(old, tmp_path):
    assert olsim.run("gangs", db=old)[0].run_id == len(EXPECTED["hierarchies"]) + 1
    olsim.write_report(tmp_path / "report.html", experiments=[1], db=old)
    assert "cycled" in (tmp_path / "report.html").read_text("utf-8")


def test_the_schema_changes_only_with_the_format_version(old, db):
    olsim.run("gangs", db=db)
    assert (olsim.query(COLUMNS, db=db) == olsim.query(COLUMNS, db=old)) == (FORMAT_VERSION == 1)
