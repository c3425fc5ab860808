"""The runs of a sweep that stand for the others."""

from typing import NamedTuple

from olsim.log.connection import records
from olsim.study.estimate import ConditionKey
from olsim.study.findings import Findings
from olsim.study.languages import Languages, hardest_first

_SAME_ORDER = """SELECT b.run_id, b.learner, b.varied, b.result
    FROM runs AS a JOIN measurements AS b USING (experiment_id, run_index)
    WHERE a.run_id = ? AND a.language IS NOT DISTINCT FROM b.language
        AND a.varied IS NOT DISTINCT FROM b.varied
    ORDER BY b.run_id"""


class Example(NamedTuple):
    condition: ConditionKey
    result: str
    run_ids: list[int]
    """A run with this result, and the other learners' on the same language and order."""


def examples(findings: Findings, languages: Languages, most: int) -> tuple[list[Example], int]:
    """One for each condition and result, from the hardest language in which it occurs.

    Rare results come first, and one that an earlier example happens to show gets no other.
    With them comes the number of results that are left with no example.
    """
    chosen = _chosen(findings, languages)
    totals = findings.results(lambda ending: ending.key)
    found: list[Example] = []
    shown: set[tuple[ConditionKey, str]] = set()
    for key, result in sorted(chosen, key=lambda k: (k[1] == "converged", totals[k[0]][k[1]])):
        if (key, result) not in shown and len(found) < most:
            runs = records(findings.log, _SAME_ORDER, chosen[key, result])
            found.append(Example(key, result, [run["run_id"] for run in runs]))
            shown |= {(ConditionKey.of(run), run["result"]) for run in runs}
    return found, len(chosen.keys() - shown)


def _chosen(findings: Findings, languages: Languages) -> dict[tuple[ConditionKey, str], int]:
    places = {name: place for place, name in enumerate(hardest_first(languages))}
    chosen: dict[tuple[ConditionKey, str], int] = {}
    for ending in sorted(findings.endings, key=lambda ending: places.get(ending.language or "", 0)):
        run_id = ending.first_run
        if ending.language and not languages[ending.language][ending.key].failures:
            run_id = languages[ending.language][ending.key].run_id
        chosen.setdefault((ending.key, ending.result), run_id)
    return chosen
