"""How each language of a sweep fared in each condition, and which runs are worth a look."""

from collections import Counter
from typing import NamedTuple

from olsim.experiment.stored import read_scenario
from olsim.log.connection import records
from olsim.ot.ranking.rankers import by_bcd
from olsim.study.estimate import ConditionKey
from olsim.study.findings import Findings
from olsim.study.wording import extras


class Fared(NamedTuple):
    """The runs of one language in one condition."""

    results: Counter[str]
    errors: float
    revisions: float
    steps: float
    """Means over all the runs, whatever their outcome. A batch learner's tests count as steps."""
    fewest_revisions: int
    most_revisions: int
    extras: str | None
    """What the converged grammar that lets in the most lets in."""
    run_id: int
    """The first run that went wrong, or else the one with the most revisions."""

    @property
    def failures(self) -> int:
        return self.results.total() - self.results["converged"]


Languages = dict[str, dict[ConditionKey, Fared]]

_FARED = """SELECT language, learner, varied, avg(errors) AS errors, avg(revisions) AS revisions,
        avg(steps) AS steps, min(revisions) AS fewest, max(revisions) AS most,
        max(overgenerated) FILTER (overgenerates) AS overgenerated,
        arg_min(extra_forms, [-overgenerated, run_id]) FILTER (overgenerates) AS extra_forms,
        any_value(same_mapping) AS same_mapping,
        coalesce(min(run_id) FILTER (result <> 'converged'),
                 arg_min(run_id, [-revisions, run_id])) AS run_id
    FROM measurements WHERE experiment_id = ? AND language IS NOT NULL
    GROUP BY ALL ORDER BY min(condition_id)"""


def by_language(findings: Findings) -> Languages:
    """In the order of the plan."""
    results = findings.results(lambda ending: (ending.language, ending.key))
    found: Languages = {}
    for row in records(findings.log, _FARED, findings.id):
        key = ConditionKey.of(row)
        found.setdefault(row["language"], {})[key] = Fared(
            results[row["language"], key],
            row["errors"],
            row["revisions"],
            row["steps"],
            fewest_revisions=row["fewest"],
            most_revisions=row["most"],
            extras=extras(row),
            run_id=row["run_id"],
        )
    return found


def hardest_first(languages: Languages) -> list[str]:
    """By the runs that went wrong, then by the revisions that runs made, then by their steps."""

    def hardness(name: str) -> tuple[int, float, float]:
        conditions = languages[name].values()
        return (
            sum(f.failures for f in conditions),
            sum(f.revisions for f in conditions),
            sum(f.steps for f in conditions),
        )

    return sorted(languages, key=hardness, reverse=True)


def rankings(findings: Findings, names: list[str]) -> dict[str, str]:
    """As `olsim typology` gives them. A language that is given as a table of forms has none."""
    scenario = read_scenario(findings.log, findings.endings[0].condition_id)
    if "languages" in scenario.top:
        return {}
    con = scenario.universe.con
    typology = scenario.languages.typology
    ercs = {name: typology[int(name.removeprefix("L")) - 1].ercs for name in names}
    return {name: con.show_hierarchy(by_bcd(ercs[name], con)) for name in names}
