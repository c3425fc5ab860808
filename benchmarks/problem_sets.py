"""How many tables of paradigms `olsim new --from` explains, and how well it fills their blanks.

python -m benchmarks.problem_sets FOLDER
"""

import sys
from pathlib import Path

import olsim
from benchmarks.timing import processor_timed, scratch
from olsim.formats.kinds import kind_of
from olsim.formats.paradigms import read_paradigm
from olsim.ot.paradigm_table import STEM, ParadigmTable, uncut
from olsim.ot.systems.segments.symbols import SEPARATOR, standard

EVERY = 4
"""The first word of every so many rows is blanked."""


def bare_rows(table: ParadigmTable, *, blanked: bool) -> tuple[list[list[str]], dict[str, str]]:
    """The table without its hyphens, and each stem's blanked word."""
    rows = [["stem", *table.headings]]
    blanks = {}
    for number, stem in enumerate(table.stems, 1):
        words = list(map(uncut, stem.words))
        if blanked and number % EVERY == 0 and words[0] and any(words[1:]):
            blanks[stem.name] = words[0]
            words[0] = ""
        rows.append([stem.name, *words])
    return rows, blanks


def filled(draft: olsim.Draft, blanks: dict[str, str], db: Path) -> int:
    """How many blanks the learner's grammar gives, and with no rival."""
    heading = read_paradigm(draft.table).headings[0].split("-")
    olsim.run(draft.path, db=db)
    said = {
        row["input"]: standard(row["output"].replace(SEPARATOR, ""))
        for row in olsim.predict(draft.path, db=db).predictions
        if row["predicted"] == 1
    }
    names = {stem: "-".join(stem if part == STEM else part for part in heading) for stem in blanks}
    return sum(said.get(names[stem]) == standard(word) for stem, word in blanks.items())


def measure(path: Path, folder: Path) -> bool:
    """Print a table's line, and say whether all its words are explained."""
    table = read_paradigm(path)
    rows, _ = bare_rows(table, blanked=False)
    draft, seconds = processor_timed(lambda: olsim.new(folder / "whole", rows))
    (run,) = olsim.run(draft.path, db=folder / "whole.duckdb")
    rows, blanks = bare_rows(table, blanked=True)
    right = filled(olsim.new(folder / "blanked", rows), blanks, folder / "blanked.duckdb")
    words = len(table.words())
    print(
        f"{path.stem}: {words - len(draft.left_over)} of {words} words, {run.outcome}, "
        f"{draft.work:,} steps, {seconds:.1f} s; {right} of {len(blanks)} blanks",
        flush=True,
    )
    return run.outcome == "converged" and not draft.left_over


def main(tables: Path) -> None:
    solved = []
    for path in sorted(tables.glob("*.csv")):
        if kind_of(path) == "paradigm":
            with scratch() as folder:
                solved.append(measure(path, folder))
    print(f"{sum(solved)} of {len(solved)} tables are explained in full")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
