"""Where the time of a fully logged sweep goes, and the memory that a long run takes.

python -m benchmarks.storing
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

import olsim
from benchmarks import praat
from benchmarks.timing import processor_timed, scratch
from olsim.log.connection import open_log
from olsim.log.inserting import insert_packed
from olsim.log.packing import Rows, pack
from olsim.sim.run.simulator import Simulator

CONSTRAINTS = 24
TABLEAUX = 150
RUNS = {"cd": 2000, "gla": 100}
BUDGETS = (250_000, 1_000_000, 4_000_000)

# Linux's own count of the peak: that of getrusage starts from the parent's.
_LONG_RUN = """
import pathlib, re, sys, olsim
olsim.run("pater-wlw", ["gla"], budget=int(sys.argv[1]), noise=0.2, db=sys.argv[2])
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])"""


def stages(scenario: olsim.Scenario, learner: str, db: Path) -> None:
    condition = scenario.condition(learner)
    indices = range(RUNS[learner])
    Simulator(condition).run(indices, steps=False)  # loads the compiled loop
    chunks, learning = processor_timed(lambda: list(Simulator(condition).chunks(indices)))
    con = scenario.universe.con
    parcels, packing = processor_timed(lambda: [pack(0, 0, chunk, con) for chunk in chunks])
    packed = [rows for parcel in parcels for rows in parcel.tables]
    with open_log(db, write=True):
        pass
    _, inserting = processor_timed(partial(insert, db, packed))
    print(
        f"storing, {learner}: learning {learning:.2f} s, packing {packing:.2f} s, "
        f"DuckDB {inserting:.2f} s",
        flush=True,
    )


def insert(db: Path, packed: list[Rows]) -> None:
    with open_log(db, write=True) as log:
        log.begin()
        insert_packed(log, packed)
        log.commit()


def memory(budget: int, db: Path) -> None:
    command = [sys.executable, "-c", _LONG_RUN, str(budget), db]
    kilobytes = int(subprocess.run(command, capture_output=True, check=True).stdout)
    print(f"storing, a run of {budget:,} forms: {kilobytes // 1024} MB", flush=True)


def main() -> None:
    with scratch() as folder:
        for budget in BUDGETS if sys.platform == "linux" else ():
            memory(budget, folder / f"{budget}.duckdb")
        blank = praat.random_grammar(folder, CONSTRAINTS, TABLEAUX, seed=1)
        language = praat.language_of(praat.ranked_at_random(blank))
        keys = {
            "data": praat.save(blank, folder / "grammar.OTGrammar"),
            "distribution": praat.save(language, folder / "language.PairDistribution"),
            "order": "sampled",
            "budget": 10_000,
        }
        for learner in RUNS:
            stages(olsim.Scenario.load(keys), learner, folder / f"{learner}.duckdb")


if __name__ == "__main__":
    main()
