"""What a form costs in a chain, beside a sweep in which as many learners hear as many forms."""

from functools import partial

import olsim
from benchmarks.timing import processor_timed, scratch

GENERATIONS = 10
GOAL = 2

CASES = [
    # learner, budget, chains
    ("bcd", 50, 2000),
    ("cd", 50, 2000),
    ("cd", 2000, 100),
    ("gla", 2000, 50),
]


def main() -> None:
    with scratch() as folder:
        for number, (learner, budget, chains) in enumerate(CASES):
            for summary_only in (True, False):
                keys = {"language": 10, "budget": budget, "summary_only": summary_only, "jobs": 1}
                sweep = partial(
                    olsim.sweep,
                    "stress-length",
                    [learner],
                    order="sampled",
                    stop_early=False,
                    **keys,
                )
                evolve = partial(
                    olsim.evolve, "stress-length", [learner], generations=GENERATIONS, **keys
                )
                logs = [folder / f"{number}-{summary_only}-{name}.duckdb" for name in "abc"]
                runs = chains * GENERATIONS
                sweep(orders=runs, db=logs[0])  # so that neither pays for imports or the compiler
                _, swept = processor_timed(partial(sweep, orders=runs, db=logs[1]))
                _, evolved = processor_timed(partial(evolve, chains=chains, db=logs[2]))
                kept = "summaries" if summary_only else "every event"
                forms = runs * budget
                print(
                    f"evolve, {learner}, {chains:,} chains of {GENERATIONS} × {budget:,} forms, "
                    f"{kept}: {forms / evolved:,.0f} forms/s, a sweep {forms / swept:,.0f}/s, "
                    f"cost {evolved / swept:.1f} (goal at most {GOAL})",
                    flush=True,
                )


if __name__ == "__main__":
    main()
