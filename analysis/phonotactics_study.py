"""How often do conservative learners cycle, or overgenerate, where BCD does not?

Each learner starts from M >> F and hears the overt forms of every language of two systems, each
form as its own input, in the same random orders. The runs go to phonotactics.duckdb.
"""

import sys

import olsim

DB = "phonotactics.duckdb"
LEARNERS = ["bcd", "cd", "broihier", "conservative"]
SHARES = """
    SELECT learner, count(DISTINCT language) AS languages,
           100 * avg((outcome = 'cycled')::INT) AS cycles,
           100 * avg((outcome = 'exhausted')::INT) AS wanders,
           100 * avg((outcome = 'converged' AND overgenerated > 0)::INT) AS overgenerates,
           count(DISTINCT language)
               FILTER (outcome = 'converged' AND overgenerated > 0) AS affected,
           avg(r_measure) AS r
    FROM runs WHERE experiment_id = getvariable('experiment')
    GROUP BY learner ORDER BY min(run_id)
"""
ROW = (
    "| {languages} | `{learner}` | {cycles:.1f}% | {wanders:.1f}% | {overgenerates:.1f}% "
    "| {affected} | {r:.2f} |"
)


def main(orders: int = 100) -> None:
    print(
        "| Languages | Learner | Cycles | Never settles | Overgenerates | In languages | Mean r |"
    )
    print("|--:|---|--:|--:|--:|--:|--:|")
    for system in ("stress-length", "stress-length-aspiration"):
        keys = {"says": "phonotactics", "initial": "M >> F", "budget": 2000}
        sweep = olsim.sweep(
            system, LEARNERS, languages="all", orders=orders, summary_only=True, db=DB, **keys
        )
        for row in olsim.query(SHARES, db=DB, experiment=sweep.experiment_id):
            print(ROW.format(**row))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
