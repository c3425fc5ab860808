"""BCD on lists of made-up words, to show that time grows in step with their number."""

from functools import partial
from random import Random

import olsim
from benchmarks.timing import processor_timed, scratch

SIZES = (2_500, 5_000, 10_000, 20_000)

_ONSETS = [
    "p",
    "t",
    "k",
    "b",
    "d",
    "ɡ",
    "f",
    "s",
    "v",
    "z",
    "m",
    "n",
    "l",
    "r",
    "h",
    "pl",
    "br",
    "st",
    "kr",
    "dr",
    "sl",
    "sp",
]
_VOWELS = ["a", "e", "i", "o", "u", "ə", "aː", "eː"]
_CODAS = ("", "", "n", "l", "r", "ŋ")
_ENDINGS = ("", "t", "s", "k")


def words(count: int) -> list[str]:
    """Distinct words of one to four syllables, in which no voiced obstruent is last."""
    random = Random(0)
    found: dict[str, None] = {}
    while len(found) < count:
        syllables = [
            random.choice(_ONSETS) + random.choice(_VOWELS) + random.choice(_CODAS)
            for _ in range(random.randint(1, 4))
        ]
        found["".join(syllables) + random.choice(_ENDINGS)] = None
    return list(found)


def main() -> None:
    learn = partial(olsim.run, "dutch-phonotactics", ["bcd"])
    first = None
    with scratch() as folder:
        learn(db=folder / "imports.duckdb")
        for size in SIZES:
            work = partial(learn, overt=words(size), db=folder / f"{size}.duckdb")
            (run,), seconds = processor_timed(work)
            first = first or seconds / size
            print(
                f"phonotactics, bcd, {size:,} words: {run.outcome} in {seconds:.1f} s, "
                f"{1000 * seconds / size:.2f} ms a word, "
                f"{seconds / size / first:.2f} times that at {SIZES[0]:,} (goal: about 1)",
                flush=True,
            )


if __name__ == "__main__":
    main()
