"""Ranking a whole set of data: BCD beside Tesar's Ruby, a large file, and a large gang."""

import json
import subprocess
import sys
from pathlib import Path
from random import Random
from time import process_time

import numpy as np

from benchmarks.praat import machine_factor
from benchmarks.timing import scratch
from olsim.ot.bits import mask_of
from olsim.ot.con import Con
from olsim.ot.erc import Erc, ErcTable
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.bcd import bcd
from olsim.ot.ranking.rcd import rank

RUBY_SECONDS = 0.045
"""BCD on 50 constraints and 1,000 ERCs, on the reference machine of `benchmarks.praat`."""

# Run alone, so that the memory is this job's own.
LOAD_AND_RANK = """
import json, sys, time, tracemalloc
from olsim.api.rank import rank
began = time.process_time()
assert rank(sys.argv[1]).as_dict()["consistent"]
seconds = time.process_time() - began
tracemalloc.start()
rank(sys.argv[1]).as_dict()
print(json.dumps([seconds, tracemalloc.get_traced_memory()[1]]))
"""


def constraints(markedness: int, faithfulness: int) -> Con:
    return Con.of([*(f"M{c}" for c in range(markedness)), *(f"F:{c}" for c in range(faithfulness))])


def random_ercs(con: Con, count: int, density: float, random: Random) -> list[Erc]:
    """Rows that one random ranking satisfies, with this share of their cells W or L."""
    ranking = random.sample(range(len(con)), len(con))
    ercs = []
    while len(ercs) < count:
        filled = [c for c in ranking if random.random() < density]
        if l := mask_of(c for c in filled[1:] if random.random() < 0.5):
            ercs.append(Erc(mask_of(filled) & ~l, l))
    return ercs


def gang_ercs(con: Con, count: int, gang: int, random: Random) -> list[Erc]:
    """Each markedness constraint has an L under each of `gang` disjoint sets of faithfulness."""
    markedness = range(con.markedness.bit_count())
    faithfulness = range(len(markedness), len(con))
    ercs = []
    for m in markedness:
        shuffled = random.sample(faithfulness, len(faithfulness))
        ercs += [Erc(mask_of(shuffled[i::gang][:3]), 1 << m) for i in range(gang)]
    while len(ercs) < count:  # further rows, which the first of each set meets
        erc = random.choice(ercs[: gang * len(markedness)])
        ercs.append(Erc(erc.w & -erc.w | mask_of(random.sample(faithfulness, 3)), erc.l))
    return ercs


def time_bcd(con: Con, ercs: list[Erc], repeats: int) -> tuple[Hierarchy, float]:
    """Building the table of ERCs is counted too."""
    began = process_time()
    for _ in range(repeats):
        hierarchy = rank(ErcTable.of(ercs, len(con)), con, bcd(con))
    assert hierarchy
    return hierarchy, (process_time() - began) / repeats


def write_tableaux(path: Path, con: Con, candidates: int) -> None:
    """Tableaux of 20 candidates in OTSoft's layout, with the winners of one random ranking."""
    random = np.random.default_rng(0)
    ranking = random.permutation(len(con))
    with path.open("w", encoding="utf-8") as file:
        print("", "", "", *con.names, sep="\t", file=file)
        for input in range(candidates // 20):
            marks = random.poisson(0.3, (20, len(con)))
            winner = np.lexsort(marks[:, ranking[::-1]].T)[0]
            for x, row in enumerate(marks.tolist()):
                lead = ["" if x else f"in{input}", f"out{x}", "1" if x == winner else ""]
                file.write("\t".join([*lead, *map(str, row)]) + "\n")


def main() -> None:
    con, ruby = constraints(30, 20), RUBY_SECONDS / machine_factor()
    for density in (0.1, 0.3, 0.67):
        times = [
            time_bcd(con, random_ercs(con, 1_000, density, Random(seed)), 10)[1]
            for seed in range(9)
        ]
        ours = float(np.median(times))
        print(
            f"BCD, 50 x 1,000, {density:.0%} of cells filled: median {ours * 1e3:.2f} ms, "
            f"slowest {max(times) * 1e3:.2f} ms; Ruby, scaled, {ruby * 1e3:.0f} ms; "
            f"ratio {ruby / ours:.1f} (goal 20)"
        )
    con = constraints(60, 40)
    hierarchy, seconds = time_bcd(con, gang_ercs(con, 2_000, 6, Random(0)), 1)
    print(f"BCD, 100 x 2,000, smallest gang {hierarchy[0].bit_count()}: {seconds:.2f} s")
    with scratch() as folder:
        for candidates in (10_000, 100_000):
            write_tableaux(path := folder / "tableaux.txt", con, candidates)
            printed = subprocess.check_output([sys.executable, "-c", LOAD_AND_RANK, path])
            seconds, peak = json.loads(printed)
            print(f"Load and rank, 100 x {candidates:,}: {seconds:.2f} s, {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
