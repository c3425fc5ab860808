"""What became of a language over the generations. The screen, the JSON and the page read this."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any

from olsim.log.sql import records
from olsim.sim.explore.exploration import tidy
from olsim.study import wording
from olsim.study.estimate import ConditionKey, estimates
from olsim.study.logged import LoggedExperiment


@dataclass(frozen=True)
class Generation:
    generation: int
    runs: int
    same_mapping: int
    """How many of the runs still have the language that their chain started with."""
    interval: tuple[float, float] | None
    """The 95% interval of that share. None if the experiment is unfinished."""
    languages: dict[str, int]
    """How many speak each, commonest first."""


@dataclass(frozen=True)
class ExactChain:
    """Several starting languages count equally."""

    same_mapping: list[float | None]
    """For each generation, the chance of still having the starting language. None where that
    depends on a teacher whose learners have too many states to follow."""
    settles: dict[str, float]
    """Each language's share in the long run, likeliest first. Empty if it is not known."""
    passages: dict[str, dict[str, float]]
    """For a teacher's language, the chance of each that its learner may come to speak."""
    absorbing: list[str]
    """The languages that are never left."""


@dataclass(frozen=True)
class Lineage:
    """One learner with one set of varied values. Its starting languages are pooled."""

    learner: str
    varied: dict[str, Any]
    label: str
    generations: list[Generation]
    survival: dict[str, float]
    """For each starting language, the share of its last generation that still has it."""
    exact: ExactChain | None


class Generations(LoggedExperiment):
    @cached_property
    def lineages(self) -> list[Lineage]:
        """Those that have runs, in the order of the plan."""
        sql = """SELECT a.learner, lineage, a.generation, a.varied, speaks, count(*) AS runs,
                count_if(same_mapping) AS same, any_value(varied_values) AS varied_values
            FROM agents AS a JOIN log_conditions USING (condition_id)
            WHERE a.experiment_id = ? GROUP BY ALL ORDER BY lineage, a.generation, speaks"""
        groups = defaultdict(list)
        for row in records(self.log, sql, self.id):
            groups[row["learner"], json.dumps(_varied(row))].append(row)
        return [self._lineage(rows) for rows in groups.values()]

    @cached_property
    def starts(self) -> dict[int, str]:
        """The language that each lineage of the log starts with."""
        sql = """SELECT DISTINCT lineage, speaks FROM spoken_languages
            WHERE experiment_id = ? AND original ORDER BY lineage"""
        return dict(self.log.execute(sql, [self.id]).fetchall())

    def changes(self, most: int) -> dict[str, str]:
        """Descriptions of the commonest languages of the last generation."""
        last: Counter[str] = Counter()
        for lineage in self.lineages:
            last.update(lineage.generations[-1].languages)
        described = {name: self.describe(name) for name, _ in last.most_common(most)}
        return {name: text for name, text in described.items() if text}

    def describe(self, name: str) -> str:
        """How a language differs from the one that it first arose from. Empty for a start."""
        if name in self.starts.values():
            return ""
        changes = self.log.execute(
            """WITH outputs AS (
                SELECT lineage, speaks, original, input,
                       string_agg(output, ' ~ ' ORDER BY output) AS output
                FROM spoken_languages WHERE experiment_id = $1 AND (original OR speaks = $2)
                GROUP BY ALL
            )
            SELECT old.input, new.output FROM outputs AS old
            LEFT JOIN (FROM outputs WHERE speaks = $2) AS new USING (lineage, input)
            WHERE old.original AND old.output IS DISTINCT FROM new.output
              AND lineage = (SELECT min(lineage) FROM outputs WHERE speaks = $2)
            ORDER BY old.input""",
            [self.id, name],
        ).fetchall()
        return wording.listed(
            [f"{input} → {output}" if output else f"no {input}" for input, output in changes]
        )

    def _lineage(self, rows: list[dict[str, Any]]) -> Lineage:
        by_generation = defaultdict(list)
        for row in rows:
            by_generation[row["generation"]].append(row)
        kept: Counter[str] = Counter()
        runs: Counter[str] = Counter()
        for row in by_generation[max(by_generation)]:
            kept[self.starts[row["lineage"]]] += row["same"]
            runs[self.starts[row["lineage"]]] += row["runs"]
        learner = rows[0]["learner"]
        varied = _varied(rows[0])
        return Lineage(
            learner,
            varied,
            label=", ".join([learner, *(f"{key}={value}" for key, value in varied.items())]),
            generations=[self._generation(alike) for alike in by_generation.values()],
            survival={start: kept[start] / runs[start] for start in runs},
            exact=self._exact(sorted({row["lineage"] for row in rows}), max(by_generation)),
        )

    def _generation(self, rows: list[dict[str, Any]]) -> Generation:
        languages: Counter[str] = Counter()
        for row in rows:
            languages[row["speaks"]] += row["runs"]
        return Generation(
            rows[0]["generation"],
            runs=languages.total(),
            same_mapping=sum(row["same"] for row in rows),
            interval=self._intervals[ConditionKey.of(rows[0])],
            languages=dict(languages.most_common()),
        )

    @cached_property
    def _intervals(self) -> dict[ConditionKey, tuple[float, float] | None]:
        found = estimates(self.log, self.id)
        return {key: measures["same_mapping"].interval for key, measures in found.items()}

    def _exact(self, lineages: list[int], generations: int) -> ExactChain | None:
        among = "lineage IN (SELECT unnest(?))"
        expected = records(self.log, f"FROM expected_languages WHERE {among}", lineages)
        if not expected:
            return None
        known = defaultdict(set)
        same: dict[int, float] = defaultdict(float)
        settles: dict[str, float] = defaultdict(float)
        for row in expected:
            known[row["generation"]].add(row["lineage"])
            if row["generation"] is None:
                settles[row["speaks"]] += row["probability"] / len(lineages)
            elif row["original"]:
                same[row["generation"]] += row["probability"] / len(lineages)
        whole = {generation for generation, some in known.items() if len(some) == len(lineages)}
        passages: dict[str, dict[str, float]] = defaultdict(dict)
        sql = f"""SELECT source, target, arg_min(probability, lineage) FROM passages WHERE {among}
            GROUP BY source, target ORDER BY try_cast(source AS DOUBLE), source, 3 DESC, target"""
        for source, target, probability in self.log.execute(sql, [lineages]).fetchall():
            passages[source][target] = probability
        likeliest = sorted(settles, key=lambda name: (-settles[name], name))
        return ExactChain(
            [tidy(same[g]) if g in whole else None for g in range(1, generations + 1)],
            {name: tidy(settles[name]) for name in likeliest} if None in whole else {},
            dict(passages),
            absorbing=[name for name, targets in passages.items() if list(targets) == [name]],
        )


def headline(lineages: list[Lineage]) -> str:
    """How each learner's last generation stands."""
    shares = []
    for lineage in lineages:
        last = lineage.generations[-1]
        shares.append(f"{wording.percent(last.same_mapping / last.runs)} under {lineage.label}")
    generation = lineages[0].generations[-1].generation
    return (
        f"In generation {generation}, the learners who still have their chain's first language "
        f"are {wording.listed(shares)}."
    )


def some_of(generations: list[Generation], most: int) -> list[Generation]:
    """The first, the last, and evenly spaced ones between, for a table of about `most` rows."""
    every = ceil(len(generations) / most)
    ends = (generations[0], generations[-1])
    return [g for g in generations if g.generation % every == 0 or g in ends]


def _varied(row: dict[str, Any]) -> dict[str, Any]:
    values = json.loads(row["varied_values"])
    return {key: value for key, value in values.items() if key != "generation"}
