"""Run every benchmark. Those with a peer run on one core, where the system can pin a process."""

import os
import sys
from pathlib import Path

from benchmarks import (
    commands,
    discrete,
    fitting,
    generations,
    lexicon,
    logged_run,
    loops,
    pages,
    paradigms,
    phonotactics,
    praat,
    ranking,
    storing,
    stress,
    sweeps,
)

commands.main()
pages.main()
if hasattr(os, "sched_setaffinity"):
    for thread in Path("/proc/self/task").iterdir():
        os.sched_setaffinity(int(thread.name), {min(os.sched_getaffinity(0))})
print(f"Praat's loop runs {praat.machine_factor():.2f} times as fast as on the reference machine")
for benchmark in (logged_run, sweeps, loops, discrete, ranking, fitting, lexicon, phonotactics):
    benchmark.main()
paradigms.main()
generations.main()
storing.main()
stress.main(Path(sys.argv[1]) if sys.argv[1:] else None, seeds=5)
