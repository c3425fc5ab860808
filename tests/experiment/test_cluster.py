"""A real dask scheduler and worker on this machine, which cannot import the plug-in."""

import re
import subprocess
import sys

import pytest

import olsim

DIGEST = """SELECT (SELECT bit_xor(hash(r)) FROM runs AS r) AS runs,
    (SELECT [count(*), bit_xor(hash(d))] FROM doubted AS d) AS doubts"""
CLUSTER = """
import sys
from distributed import LocalCluster
cluster = LocalCluster(n_workers=1, threads_per_worker=2, processes=False, protocol="tcp",
    host="127.0.0.1", scheduler_port=0, dashboard_address=None, silence_logs=50)
print(cluster.scheduler_address, flush=True)
sys.stdin.read()"""


def test_a_plug_in_runs_on_a_cluster_and_a_dead_scheduler_gives_the_command_to_resume(
    wary, tmp_path_factory, capfd
):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    elsewhere = tmp_path_factory.mktemp("cluster")
    arguments = "broihier-cycle", ["wary:Wary"]
    with subprocess.Popen([sys.executable, "-c", CLUSTER], cwd=elsewhere, **pipes) as cluster:

        def kill(done, total):
            if done > 10:
                cluster.kill()

        try:
            address = cluster.stdout.readline().decode().strip()
            with pytest.raises(olsim.OlsimError, match="lost the dask scheduler") as refusal:
                olsim.sweep(*arguments, orders=3000, patience=2, cluster=address, progress=kill)
        finally:
            cluster.kill()
    assert re.search("olsim sweep --resume --experiment 1$", str(refusal.value))
    assert "Traceback" not in capfd.readouterr().err
    assert 10 < olsim.query("FROM experiments")[0]["finished_runs"] < 3000
    olsim.sweep(resume=True, jobs=1)
    olsim.sweep(*arguments, orders=3000, patience=2, jobs=1, db="alone.duckdb")
    assert olsim.query(DIGEST) == olsim.query(DIGEST, db="alone.duckdb")
