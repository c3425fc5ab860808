"""One fully logged run, beside Praat called once a form, which is how one follows a trajectory."""

from functools import partial

from parselmouth.praat import call

import olsim
from benchmarks import praat
from benchmarks.timing import report, scratch, timed

FORMS, PRAAT_FORMS = 500_000, 20_000


def main() -> None:
    language = praat.language_of(praat.tongue_root("Wolof"))
    pairs = [
        (call(language, "Get string1", i), call(language, "Get string2", i))
        for i in range(1, call(language, "Get number of pairs") + 1)
        if call(language, "Get weight", i)
    ]
    learner = praat.tongue_root()

    def once_a_form() -> None:
        for i in range(PRAAT_FORMS):
            call(learner, "Learn one", *pairs[i % len(pairs)], 0.0, "EDCD", 1.0, 0.0, "yes")

    theirs = timed(once_a_form)[1] * FORMS / PRAAT_FORMS
    with scratch() as folder:
        scenario = {
            "data": praat.save(praat.tongue_root(), folder / "tongue-root.OTGrammar"),
            "distribution": praat.save(language, folder / "wolof.PairDistribution"),
            "budget": FORMS,
            "stop_early": False,
        }
        olsim.run(scenario, ["cd"], budget=10, db=folder / "imports.duckdb")
        for name, noise in (("cd", 0), ("bcd", 0), ("cd", 0.05)):
            db = folder / f"{name}-{noise}.duckdb"
            (run,), ours = timed(partial(olsim.run, scenario, [name], noise=noise, db=db))
            report(f"logged run, {name}, noise {noise}", run.forms, ours, theirs, 15)


if __name__ == "__main__":
    main()
