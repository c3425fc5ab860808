"""Each command and its Python call, on a usual input and on one ten times the size."""

import contextlib
import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import olsim
from benchmarks.paradigms import paradigm
from benchmarks.ranking import constraints, random_ercs
from benchmarks.timing import scratch, timed


def write_inputs(scale: int) -> None:
    """Tableaux of 8 candidates under 10 constraints, a corpus, ERCs, and a bare paradigm."""
    random = Random(scale)
    con = constraints(6, 4)
    ranking = random.sample(range(len(con)), len(con))
    lines = ["\t\t\t" + "\t".join(con.names)]
    for i in range(20 * scale):
        rows = [random.choices((0, 0, 0, 1, 2), k=len(con)) for _ in range(8)]
        rows.sort(key=lambda row: [row[c] for c in ranking])
        lines += [
            "\t".join(map(str, [f"in{i}", f"out{i}.{x}", int(not x), *row]))
            for x, row in enumerate(rows)
        ]
    Path("data.txt").write_text("\n".join(lines), "utf-8")
    tokens = [f"in{random.randrange(20 * scale)}" for _ in range(10_000 * scale)]
    Path("tokens.txt").write_text("\n".join(tokens), "utf-8")
    words = [",".join(row) for row in paradigm(20 * scale, scale)["paradigm"][1:]]
    bare = ["stem,bare,plural,genitive,both", *(row.replace("-", "") for row in words)]
    Path("words.csv").write_text("\n".join(bare), "utf-8")
    for name in "ab":
        rows = [",".join(["erc", *con.cells(e)]) for e in random_ercs(con, 30 * scale, 0.6, random)]
        Path(f"{name}.csv").write_text("\n".join([",".join(["", *con.names]), *rows]), "utf-8")


def jobs(scale: int) -> list[tuple[str, Any]]:
    system = "stress-length" if scale == 1 else "stress-length-aspiration"
    pair = ["cd", "bcd"]
    orders = 1000 * scale
    chains = 100 * scale
    return [
        ("--help", None),
        ("run broihier-cycle", partial(olsim.run, "broihier-cycle")),
        ("run data.txt -l cd -l bcd", partial(olsim.run, "data.txt", pair)),
        ("replay 7", partial(olsim.replay, 7)),
        ("replay 7 --verify", partial(olsim.verify, 7)),
        ("plot strata -o a.pdf --force", partial(olsim.plot, "strata", "a.pdf", force=True)),
        ("report -o a.html --force", partial(olsim.write_report, "a.html", force=True)),
        ("rank data.txt", partial(olsim.rank, "data.txt")),
        (
            "export data.txt -o a.tex --force",
            partial(olsim.export, "data.txt", "a.tex", force=True),
        ),
        ("join a.csv b.csv", partial(olsim.join, "a.csv", "b.csv")),
        (f"typology {system}", partial(olsim.typology, system)),
        (f"run {system}", partial(olsim.run, system)),
        ("explain 11", partial(olsim.explain, 11)),
        (f"explore {system} -l cd", partial(olsim.explore, system, "cd")),
        (
            f"sweep {system} -l cd -l bcd --orders {orders}",
            partial(olsim.sweep, system, pair, orders=orders),
        ),
        ("query learners-compared", partial(olsim.query, "learners-compared")),
        (f"hunt -l cd --tries {100 * scale}", partial(olsim.hunt, "cd", tries=100 * scale)),
        (
            "new words --from words.csv --force",
            partial(olsim.new, "words", "words.csv", force=True),
        ),
        ("run words.toml", partial(olsim.run, "words.toml")),
        ("predict words.toml", partial(olsim.predict, "words.toml")),
        ("run data.txt -l gla", partial(olsim.run, "data.txt", ["gla"])),
        ("predict data.txt", partial(olsim.predict, "data.txt")),
        ("plot forms -o a.pdf --force", partial(olsim.plot, "forms", "a.pdf", force=True)),
        ("fit data.txt --sigma 10", partial(olsim.fit, "data.txt", sigma=10)),
        (
            "run data.txt -l cd --stream tokens.txt",
            partial(olsim.run, "data.txt", ["cd"], stream="tokens.txt"),
        ),
        (
            f"evolve stress-length -l bcd --generations 10 --chains {chains} --set budget=30",
            partial(
                olsim.evolve, "stress-length", ["bcd"], generations=10, chains=chains, budget=30
            ),
        ),
        (
            f"compare pbs-voicing -l cd -l bcd --runs {chains} -o study --force",
            partial(
                olsim.compare, "pbs-voicing", learners=pair, runs=chains, output="study", force=True
            ),
        ),
    ]


def measure(scale: int) -> list[tuple[str, str]]:
    """The command's time includes starting Python. The call's does not include imports."""
    times = []
    with scratch() as folder, contextlib.chdir(folder):
        write_inputs(scale)
        for line, call in jobs(scale):
            command = [sys.executable, "-m", "olsim", *line.split()]
            _, seconds = timed(partial(subprocess.run, command, check=True, capture_output=True))
            times.append((line, f"{seconds:.2f} | " + (f"{timed(call)[1]:.2f}" if call else "")))
    return times


def main() -> None:
    measure(1)  # for the imports
    print("| Command, at the usual size | Command | Call | Command × 10 | Call × 10 |")
    print("|---|--:|--:|--:|--:|")
    for (line, usual), (_, large) in zip(measure(1), measure(10), strict=True):
        print(f"| `{line.removesuffix(' --force')}` | {usual} | {large} |")


if __name__ == "__main__":
    main()
