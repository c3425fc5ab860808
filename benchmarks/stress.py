"""Hidden structure: olsim and Praat each learn many stress languages from overt forms alone.

    python -m benchmarks.stress [LANGUAGES.tsv] [--seeds N]

The file has the columns language, input and overt. Without one, 124 rankings are drawn at random.
"""

import argparse
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean, stdev
from typing import Any

from parselmouth.praat import call

import olsim
from benchmarks import praat
from benchmarks.timing import processor_timed, report, scratch
from olsim.formats.language_tables import read_languages
from olsim.ot.bits import lowest
from olsim.ot.systems.metrical import metrical_universe

Languages = dict[str, dict[str, str]]

FORMS = 10_000
PEERS = {"cd": {"ties": "pool"}, "gla": {"ties": "pool"}, "hg-gla": {"values": 10}}
"""The learners that Praat has too, and the settings that make them alike."""
GOALS = {"cd": 5, "gla": 25, "hg-gla": 25}


def random_languages(count: int = 124) -> Languages:
    universe = metrical_universe()
    random = Random(0)
    found = {}
    for number in range(1, count + 1):
        ranking = tuple(1 << c for c in random.sample(range(12), 12))
        best = zip(universe.tableaux, universe.winners(ranking), strict=True)
        found[str(number)] = {tableau.input: tableau.overt[lowest(x)] for tableau, x in best}
    return found


def by_praat(learner: str, languages: Languages, seed: int, folder: Path) -> tuple[int, float]:
    """How many languages it learned, and the seconds spent in its learning loop alone."""
    praat.seed(seed)
    blank = praat.metrics()
    if learner == "hg-gla":
        call(blank, "Set decision strategy", "LinearOT")
        call(blank, "Reset all rankings", PEERS[learner]["values"])
    learned = 0
    seconds = 0.0
    for language in languages.values():
        # Praat learns far faster from a Distributions object than from Strings.
        heard = folder / "heard.txt"
        heard.write_text("\n".join(language.values()))
        forms = call(call("Read Strings from raw text file", str(heard)), "To Distributions")
        pair = [call(blank, "Copy", "learner"), forms]
        settings = 1, *praat.RULES[learner], FORMS, 1.0, 1, 0.0, "yes", 1, 0
        seconds += processor_timed(partial(call, pair, "Learn from partial outputs", *settings))[1]
        outputs = (call(pair[0], "Input to output", f"|{x[1:-1]}|", 0.0) for x in language)
        learned += all(map(str.startswith, outputs, language.values()))
    return learned, seconds


def sweep(languages: Languages, learners: list[str], db: Path, **keys: Any) -> olsim.Sweep:
    scenario = {"generator": "metrical", "languages": languages, "order": "sampled"}
    scenario |= {"budget": FORMS, "stop_early": False}
    return olsim.sweep(
        scenario, learners, languages="all", summary_only=True, jobs=1, db=db, **keys
    )


def by_olsim(learner: str, languages: Languages, seed: int, folder: Path) -> tuple[int, float]:
    keys = PEERS.get(learner, {"ties": "pool"})
    work = partial(sweep, languages, [learner], folder / "stress.duckdb", seed=seed, **keys)
    result, seconds = processor_timed(work)
    return result[learner].reproduces_data, seconds


def beside_praat(learner: str, languages: Languages, seeds: int, folder: Path) -> None:
    by_olsim(learner, languages, 0, folder)  # loads the compiled loop
    ours = []
    theirs = []
    for seed in range(1, seeds + 1):  # in turn, so that both meet the same load
        ours.append(by_olsim(learner, languages, seed, folder))
        theirs.append(by_praat(learner, languages, seed, folder))
    for name, runs in (("olsim", ours), ("Praat", theirs)):
        counts = [learned for learned, _ in runs]
        spread = f", mean {mean(counts):.1f}, sd {stdev(counts):.1f}" if seeds > 1 else ""
        print(f"{learner} in {name}: learned {counts} of {len(languages)}{spread}")
    times = (sum(seconds for _, seconds in runs) for runs in (ours, theirs))
    report(f"stress, {learner}", FORMS * len(languages) * seeds, *times, GOALS[learner])


def ways_of_parsing(languages: Languages, folder: Path) -> None:
    """Jarosz's (2013) comparison, from one sweep."""
    db = folder / "parsing.duckdb"
    keys = {"values": 10, "plasticity": 0.1, "vary": {"parsing": ["rip", "rrip", "eip"]}}
    work = partial(sweep, languages, ["gla", "hg-gla", "maxent"], db, **keys)
    print(f"every way of parsing, in {processor_timed(work)[1]:.0f} s")
    counts = """SELECT learner, varied, count_if(reproduces_data) AS learned FROM runs
        GROUP BY ALL ORDER BY min(run_id)"""
    for row in olsim.query(counts, db=db):
        print(f"{row['learner']}, {row['varied']}: learned {row['learned']} of {len(languages)}")


def main(path: Path | None = None, seeds: int = 1) -> None:
    """With no seeds, Praat is left out."""
    languages = read_languages(path) if path else random_languages()
    with scratch() as folder:
        for learner in PEERS if seeds else ():
            beside_praat(learner, languages, seeds, folder)
        ways_of_parsing(languages, folder)
        learned, seconds = by_olsim("idl", languages, 1, folder)
        print(f"idl in olsim: learned {learned} of {len(languages)} in {seconds:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", nargs="?", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    main(**vars(parser.parse_args()))
