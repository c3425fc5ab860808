"""Sweeps beside Praat's own EDCD loop, on the same tableaux and as many forms as olsim heard."""

from functools import partial
from pathlib import Path
from typing import Any

from parselmouth import Data

import olsim
from benchmarks import praat
from benchmarks.timing import report, scratch, timed

MOST_PRAAT_SECONDS = 3


def compare(case: str, blank: Data, target: Data, rows: list[Any], folder: Path) -> None:
    language = praat.language_of(target)
    scenario = {
        "data": praat.save(blank, folder / "grammar.OTGrammar"),
        "distribution": praat.save(language, folder / "language.PairDistribution"),
    }
    pace = praat.edcd_loop(blank, language, 20_000) / 20_000
    olsim.sweep(scenario, ["cd"], orders=1, db=folder / "imports.duckdb")
    for learner, orders, summary_only, goal in rows:
        db = folder / f"{case}-{learner}-{summary_only}.duckdb"
        options = {"orders": orders, "summary_only": summary_only, "jobs": 1, "db": db}
        sweep, ours = timed(partial(olsim.sweep, scenario, [learner], **options))
        forms = sweep[learner].forms
        # Praat's time is linear in the forms, so past a few seconds it is scaled up.
        heard = min(forms, int(MOST_PRAAT_SECONDS / pace))
        theirs = praat.edcd_loop(blank, language, heard) * forms / heard
        logging = "summary only" if summary_only else "every event"
        report(f"sweep, {case}, {learner}, {logging}", forms, ours, theirs, goal)


def main() -> None:
    with scratch() as folder:
        rows: list[Any] = [("cd", 500_000, True, 10), ("cd", 200_000, False, 2)]
        rows += [("bcd", 500_000, True, None), ("bcd", 200_000, False, None)]
        compare("tongue root", praat.tongue_root(), praat.tongue_root("Wolof"), rows, folder)
        rows = [("cd", 3000, True, 5), ("cd", 3000, False, 5), ("bcd", 1000, False, None)]
        for seed in (1, 2, 3):
            praat.seed(seed)
            compare(
                f"metrics {seed}",
                praat.metrics(),
                praat.ranked_at_random(praat.metrics()),
                rows,
                folder,
            )
        rows = [("cd", 300, True, None), ("cd", 300, False, None), ("bcd", 100, False, None)]
        blank = praat.random_grammar(folder)
        compare("no shared states", blank, praat.ranked_at_random(blank), rows, folder)


if __name__ == "__main__":
    main()
