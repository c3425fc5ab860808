"""Lexica of thousands: how the time to learn a paradigm online grows with its stems."""

import json
import resource
import subprocess
import sys
from pathlib import Path
from random import Random
from time import process_time
from typing import Any

import olsim
from benchmarks.timing import scratch

SIZES = (200, 2000)
GOAL = 15
"""The most that ten times the stems may multiply the time by."""

CONSONANTS = "ptksbdɡzmnlr"
DEVOICED = str.maketrans("bdɡz", "ptks")
FRONT = "eyi"
BACK = "ouɯ"
SUFFIXES = {"PL": ("em", "om"), "GEN": ("yn", "un")}
"""After a front vowel, and after a back one."""


def paradigm(stems: int, seed: int = 0) -> dict[str, Any]:
    """Four cells a stem, with final devoicing in the stems and harmony in the suffixes."""
    random = Random(seed)
    rows = [["stem", "_", "_-PL", "_-GEN", "_-PL-GEN"]]
    for number in range(stems):
        back = random.random() < 0.5
        syllables = [
            random.choice(CONSONANTS) + random.choice(BACK if back else FRONT)
            for _ in range(random.randint(1, 3))
        ]
        body = "".join(syllables)
        last = random.choice(CONSONANTS)
        plural = f"{body}{last}-{SUFFIXES['PL'][back]}"
        genitive = SUFFIXES["GEN"][back]
        bare = body + last.translate(DEVOICED)
        rows.append(
            [f"s{number}", bare, plural, f"{body}{last}-{genitive}", f"{plural}-{genitive}"]
        )
    return {
        "paradigm": rows,
        "system": {
            "segments": "ipa",
            "gen": {"change": ["voice", "back", "round"], "delete": True, "insert": ["i"]},
            "constraints": {
                "*Voiced#": {"ban": ["+voice -sonorant", "#"]},
                "*Voiced": {"ban": "+voice -sonorant"},
                "Agree(back)": {"agree": "back", "tier": "+syllabic"},
                "Ident(voice)": {"ident": "voice"},
                "Ident(back)": {"ident": "back"},
                "Ident(back)/root": {"ident": "back", "in": "root"},
                "Ident(round)": {"ident": "round"},
                "Max": {"max": True},
                "Dep": {"dep": True},
            },
        },
    }


def measure(stems: int, learner: str, online: bool, db: Path) -> dict[str, Any]:
    """From the table to a log with every event, less the imports and a first small run."""
    keys = {"online": True} if online else {}
    olsim.run(paradigm(5, seed=1), [learner], db=db, **keys)
    scenario = paradigm(stems)
    began = process_time()
    (run,) = olsim.run(scenario, [learner], db=db, order="shuffled", **keys)
    seconds = process_time() - began
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return {"outcome": run.outcome, "seconds": seconds, "megabytes": megabytes}


def main() -> None:
    print("| Learner | Stems | Outcome | Seconds | Peak MB | Times the smaller |")
    print("|---|--:|---|--:|--:|--:|")
    for learner, online in (("cpr-search", "online"), ("cpr-search", ""), ("cpr", "")):
        smaller = None
        for stems in SIZES:
            # A process of its own, so that its peak of memory is its own too.
            command = [sys.executable, "-m", __spec__.name, str(stems), learner, online]
            result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
            ratio = f"{result['seconds'] / smaller:.1f} (goal {GOAL})" if smaller else ""
            print(
                f"| `{learner}` {online} | {stems:,} | {result['outcome']} "
                f"| {result['seconds']:.2f} | {result['megabytes']:.0f} | {ratio} |",
                flush=True,
            )
            smaller = result["seconds"]


if __name__ == "__main__":
    if sys.argv[1:]:
        with scratch() as folder:
            stems, learner, online = sys.argv[1:]
            print(json.dumps(measure(int(stems), learner, bool(online), folder / "log.duckdb")))
    else:
        main()
