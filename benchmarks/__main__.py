"""Run every benchmark. Those with a peer run on one core, where the system can pin a process."""

import os
import subprocess
import sys
from argparse import ArgumentParser
from functools import partial
from pathlib import Path

from benchmarks import praat
from benchmarks.timing import timed

ON_EVERY_CORE = ("commands", "pages")
ON_ONE_CORE = (
    *("logged_run", "sweeps", "loops", "discrete", "ranking", "fitting"),
    *("lexicon", "phonotactics", "paradigms", "generations", "storing"),
)
STRESS_SEEDS = 5


def run(name: str, *arguments: object) -> float:
    """In a process of its own, which has no other's peak of memory, nor threads for other cores."""
    module = f"benchmarks.{name}"
    print(f"\n{module}", flush=True)
    command = [sys.executable, "-m", module, *map(str, arguments)]
    _, seconds = timed(partial(subprocess.run, command, check=True))
    print(f"{module} took {seconds:.0f} s", flush=True)
    return seconds


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("languages", nargs="?", type=Path, help="a table of stress languages")
    parser.add_argument("--problem-sets", type=Path, help="a folder of tables of paradigms")
    given = parser.parse_args()

    seconds = sum(map(run, ON_EVERY_CORE))
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    factor = praat.machine_factor()
    print(f"\nPraat's loop runs {factor:.2f} times as fast as on the reference machine")
    seconds += sum(map(run, ON_ONE_CORE))
    seconds += run("stress", *filter(None, [given.languages]), "--seeds", STRESS_SEEDS)
    if given.problem_sets:
        seconds += run("problem_sets", given.problem_sets)
    else:
        print("\nbenchmarks.problem_sets was left out, as it needs --problem-sets")
    print(f"\nAll took {seconds / 60:.0f} minutes.")


if __name__ == "__main__":
    main()
