"""The time and memory of `olsim report`, from a tiny log to large ones of each kind."""

import os
import subprocess
import sys
from pathlib import Path

import olsim
from benchmarks.paradigms import paradigm
from benchmarks.timing import scratch

VARIABLE = {
    "constraints": ["Max", "*Coda"],
    "tableaux": [
        {
            "input": "pat",
            "candidates": {"pat": [0, 1], "pa": [1, 0]},
            "frequencies": {"pat": 70, "pa": 30},
        }
    ],
}


def tiny(db: Path) -> None:
    olsim.run("broihier-cycle", db=db)


def long_run(db: Path) -> None:
    olsim.run(VARIABLE, ["gla"], budget=1_000_000, db=db)


def large_lexicon(db: Path) -> None:
    olsim.run(paradigm(2000), ["cpr-search"], online=True, db=db)


def dozen(db: Path) -> None:
    for seed in range(6):
        olsim.run("pbs-voicing", order="shuffled", seed=seed, db=db)
        olsim.sweep("broihier-cycle", orders=50, seed=seed, jobs=1, db=db)


LOGS = {
    "Three runs of `broihier-cycle`": tiny,
    "A `gla` run of a million forms": long_run,
    "A paradigm of 2,000 stems, online": large_lexicon,
    "Six runs and six sweeps": dozen,
}


def main() -> None:
    print("| Log | Processor seconds | Peak MB | Page, MB |")
    print("|---|--:|--:|--:|")
    for name, fill in LOGS.items():
        with scratch() as folder:
            # In a process of its own, or the command would start with this one's peak of memory.
            code = f"from benchmarks.pages import *; {fill.__name__}({str(folder / 'log')!r})"
            subprocess.run([sys.executable, "-c", code], check=True)
            page = folder / "page.html"
            command = [sys.executable, "-m", "olsim", "report", "--db", folder / "log", "-o", page]
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
            assert status == 0
            seconds = usage.ru_utime + usage.ru_stime
            megabytes = page.stat().st_size / 1e6
            print(f"| {name} | {seconds:.2f} | {usage.ru_maxrss / 1024:.0f} | {megabytes:.2f} |")


if __name__ == "__main__":
    main()
