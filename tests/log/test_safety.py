"""Nothing that olsim does loses a run or a file, or blames the log for another's fault."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import duckdb
import pytest

import olsim
import olsim.bundled
from olsim.log import connection

posix = pytest.mark.skipif(sys.platform == "win32", reason="POSIX locks")

TRY_LOCK = "import fcntl, sys; fcntl.lockf(open(sys.argv[1], 'r+'), fcntl.LOCK_EX | fcntl.LOCK_NB)"


@pytest.fixture(scope="module")
def three_runs(tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "olsim.duckdb"
    olsim.run("broihier-cycle", db=path)
    return path.read_bytes()


@pytest.fixture
def db(three_runs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "olsim.duckdb").write_bytes(three_runs)
    return tmp_path / "olsim.duckdb"


def is_locked(path):
    tried = subprocess.run([sys.executable, "-S", "-c", TRY_LOCK, path], capture_output=True)
    assert tried.returncode == 0 or b"BlockingIOError" in tried.stderr
    return tried.returncode != 0


@contextmanager
def held_elsewhere(path):
    """Another process locks the file as DuckDB does, until its input is closed."""
    code = TRY_LOCK.replace("open(sys.argv[1], 'r+')", "f := open(sys.argv[1], 'r+')")
    command = [sys.executable, "-S", "-c", f"{code}; print(flush=True); sys.stdin.read()", path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process


def attach(path):
    mine = duckdb.connect()
    mine.execute(f"ATTACH '{path}' AS log; USE log")
    return mine


@posix
@pytest.mark.parametrize(
    "connect",
    [
        duckdb.connect,
        lambda path: duckdb.connect(path, read_only=True, config={"threads": 1}),
        attach,
    ],
)
def test_the_users_own_connection_keeps_its_lock_and_queries_answer(connect, db, tmp_path):
    (tmp_path / "alias.duckdb").symlink_to(db)
    with connect(db) as mine:
        assert len(olsim.query("FROM runs")) == 3
        assert olsim.replay(2, db="alias.duckdb").step > 0
        with pytest.raises(olsim.OlsimError, match="connection in this Python session"):
            olsim.run("gangs")
        with pytest.raises(olsim.OlsimError, match="is a log"):
            olsim.write_report(db, force=True)
        with suppress(olsim.OlsimError):
            olsim.run(db, db="other.duckdb")
        olsim.query(f"SELECT size FROM read_blob('{db}')")
        assert is_locked(db)
        mine.execute(f"COPY runs TO '{tmp_path}/mine.csv'")  # nor is it put in the sandbox
    assert not is_locked(db)


def test_a_query_sees_what_the_users_connection_has_committed(db):
    with duckdb.connect(db) as mine:
        mine.execute("CREATE TABLE mine AS SELECT 7 AS n")
        assert olsim.query("FROM mine") == [{"n": 7}]


@posix
def test_a_command_says_what_it_waits_for_and_then_goes_on(db, capsys, monkeypatch):
    monkeypatch.setattr(connection, "_QUIET", 0.05)
    with held_elsewhere(db) as other:
        threading.Timer(1, other.stdin.close).start()
        assert olsim.run("gangs", ["cd"])[0].run_id == 4
    assert f"waiting for process {other.pid}" in capsys.readouterr().err


@posix
def test_a_command_does_not_wait_for_ever(db, monkeypatch):
    monkeypatch.setattr(connection, "PATIENCE", 0.1)
    with held_elsewhere(db) as other, pytest.raises(olsim.OlsimError) as refusal:
        olsim.replay(1)
    assert f"locked by process {other.pid}" in str(refusal.value)


def test_a_kernel_without_ipywidgets_opens_logs(db):
    manager = pytest.importorskip("jupyter_client.manager")
    code = f"""
import sys
sys.modules["ipywidgets"] = None
import olsim
import olsim.bundled
olsim.run("gangs", ["cd"], db={str(db)!r})
print(len(olsim.query("FROM runs", db={str(db)!r})))"""
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # noqa: PTH120
    kernel, client = manager.start_new_kernel(env=os.environ | {"PATH": path})
    said = []
    try:
        reply = client.execute_interactive(code, timeout=120, output_hook=said.append)
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
    assert reply["content"]["status"] == "ok", reply["content"]
    assert "".join(m["content"].get("text", "") for m in said) == "4\n"


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("FROM 'nothere.csv'", "'nothere.csv', and there is no such file"),
        ("FROM parameters", "parameters does not exist"),
        ("FROM connection", "connection does not exist"),
        ("SELECT error('Corrupt data')", "Corrupt data"),
        ("FROM read_parquet('olsim.duckdb')", "magic bytes"),
        ("DELETE FROM log_runs", "read-only"),
    ],
)
def test_a_querys_mistake_is_its_own(sql, message, db):
    with pytest.raises(olsim.OlsimError, match=message) as refusal:
        olsim.query(sql)
    assert "damaged" not in str(refusal.value)


def test_a_query_reads_files_and_writes_none(db, tmp_path):
    (tmp_path / "keep.csv").write_text("learner,kind\ncd,online\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for source in ("'keep.csv'", "read_csv('keep.csv', header = true) AS keep"):
        rows = olsim.query(f"SELECT run_id, keep.kind FROM runs JOIN {source} USING (learner)")
        assert rows == [{"run_id": 2, "kind": "online"}]
    assert olsim.query("SELECT 1 AS n -- copied from 'lost.sql'") == [{"n": 1}]
    for sql in (
        "COPY runs TO 'new.csv'",
        "EXPLAIN ANALYZE COPY (FROM runs) TO 'keep.csv'",
        "PREPARE p AS COPY (FROM 'keep.csv' LIMIT 0) TO 'keep.csv'; EXECUTE p",
        "WITH c AS (COPY runs TO 'keep.csv') FROM c",
        "COPY runs TO 'olsim.duckdb.wal'",
        "EXPORT DATABASE 'folder'",
        "ATTACH 'new.duckdb'",
        "SET enable_external_access = true; COPY runs TO 'new.csv'",
        "PRAGMA enable_profiling; PRAGMA profiling_output = 'keep.csv'; FROM runs",
        "FROM enable_logging(storage = 'file', storage_path = 'keep.csv')",
    ):
        with pytest.raises(olsim.OlsimError):
            olsim.query(sql)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_no_output_replaces_an_input_or_part_of_a_log(db, tmp_path):
    (tmp_path / "data.csv").write_text("ERC,A,B,C\nx,W,L,e\n")
    (tmp_path / "mine.toml").write_text('data = "data.csv"\n')
    (tmp_path / "alias.csv").symlink_to("data.csv")
    (tmp_path / "old.duckdb.wal").write_text("the latest runs")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for source, output in [
        ("data.csv", "data.csv"),
        ("alias.csv", tmp_path / "data.csv"),
        ("mine.toml", "data.csv"),
    ]:
        with pytest.raises(olsim.OlsimError, match="an input of this command"):
            olsim.export(source, output, force=True)
    for output in ("olsim.duckdb", "olsim.duckdb.wal", "old.duckdb.wal"):
        with pytest.raises(olsim.OlsimError, match="log"):
            olsim.export("data.csv", output, "csv", force=True)
    with pytest.raises(olsim.OlsimError, match="part of the log"):
        olsim.run("gangs", db="olsim.duckdb.wal")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    olsim.export("gangs", "data.csv", force=True)  # it was the input of other commands only


def test_a_witness_does_not_replace_its_scenario(cli, tmp_path):
    scenario = tmp_path / "mine.toml"
    scenario.write_bytes(olsim.bundled.scenarios()["broihier-cycle"].read_bytes())
    before = scenario.read_bytes()
    refusal = cli.error("explore", "mine.toml", "-l", "broihier", "-o", scenario, "--force")
    assert "an input of this command" in refusal
    assert scenario.read_bytes() == before
