"""How the tables of each older format become those of today's.

A migration only says how to select today's rows from the old ones. `layout.py` shows an old log
through these selections when it is read, and stores them when it is next written to. A table or
column that an old log lacks needs no entry: it is empty, or NULL.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Keys = dict[str, Any]

Restatement = Callable[[Keys, Keys, str], Keys]
"""Takes a stored scenario, the keys that a condition changed in it, and the learner's name.

It returns the changes under which today's olsim does what the old one did. A default that has
changed since is written in here, wherever the scenario left it unsaid.
"""


@dataclass(frozen=True)
class Migration:
    views: Sequence[str] = ()
    """The views that olsim made, as against any that the user added."""
    columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By table and column, SQL for today's value. The old row goes by the name `old`."""
    joins: Mapping[str, str] = field(default_factory=dict)
    """By table, what else that SQL needs. `{stored}.name` is a table of the old log."""
    restatements: Sequence[Restatement] = ()


_UNTESTED_SCORES = """
    SELECT score FROM (
        SELECT condition_id, score FROM {stored}.log_runs UNION
        SELECT condition_id, p.score
        FROM {stored}.log_probes AS p JOIN {stored}.log_runs USING (run_id)
    ) WHERE condition_id IN (
        SELECT condition_id FROM {stored}.log_conditions
        JOIN (SELECT experiment_id, json_array_length(document, '$.tableaux') AS tableaux
              FROM {stored}.log_experiments) USING (experiment_id)
        JOIN {stored}.log_data USING (condition_id)
        WHERE NOT noise GROUP BY condition_id HAVING count(DISTINCT input) = any_value(tableaux)
    )"""
"""Format 1 gave an overgeneration of 0 where a table had no unheard input to test."""

_GRADUAL = "old.learner IN ('gla', 'gla-calibrated')"
_EVALUATION_NOISE = """coalesce(
    json_extract_string(old.parameters, '$.evaluation_noise'),
    (SELECT json_extract_string(document, '$.evaluation_noise') FROM {stored}.log_experiments
     WHERE experiment_id = old.experiment_id),
    '2')"""


def _judged_by_optima(document: Keys, keys: Keys, learner: str) -> Keys:
    """Format 1 judged every grammar with its noise off. A plug-in, too, may have had noise."""
    may_vary = learner.startswith("gla") or ":" in learner
    return keys | {"judge": "optima"} if may_vary else keys


def _fixed_in_evaluations(document: Keys, keys: Keys, learner: str) -> Keys:
    """Format 1's gradual learners kept fixed rankings in each noisy evaluation."""
    may_be_gradual = learner.startswith("gla") or ":" in learner
    if may_be_gradual and (document | keys).get("fixed"):
        return keys | {"fixed_rankings": "evaluations"}
    return keys


def _fixed_activate(document: Keys, keys: Keys, learner: str) -> Keys:
    """Format 1's LFCD took a fixed ranking for evidence that its higher constraint is active."""
    if learner == "lfcd" and (document | keys).get("fixed"):
        return keys | {"fixed_activate": True}
    return keys


_OUTPUT = "string_split({}, ' → ')[-1]"
"""Format 1 kept a word's spelling only as the end of its label."""
_OUTPUTS = f"array_to_string([{_OUTPUT.format('label')} FOR label IN old.words], ' ~ ')"

_WITH_NAMES = """
    JOIN (SELECT first_run_id, planned_runs, constraints AS names
          FROM {stored}.log_conditions JOIN {stored}.log_experiments USING (experiment_id))
    ON old.reaction >= first_run_id << 28 AND old.reaction < (first_run_id + planned_runs) << 28"""
"""Format 1 stored constraints by name. It numbered reactions as `schema.RUN_SHIFT` says."""


def _bits(named: str) -> str:
    digits = f"[CAST(list_contains({named}, name) AS INTEGER) for name in names]"
    return f"CAST(array_to_string({digits}, '') AS BIT)"


def _ranking(named: str) -> str:
    number = "list_position(names, name) * CASE WHEN name = stratum[1] THEN -1 ELSE 1 END"
    return (
        f"{{ranking: flatten([[{number} for name in stratum] for stratum in {named}.strata]), "
        f"r_measure: {named}.r_measure, s_measure: {named}.s_measure}}"
    )


_ERC = {"erc": f"{{w: {_bits('old.erc.w')}, l: {_bits('old.erc.l')}}}"}
_NUMBERED = {
    "event_started": {"hierarchy": _ranking("old.hierarchy")},
    "event_revised": {
        "before": _ranking("old.before"),
        "after": _ranking("old.after"),
        "demoted": _bits("old.demoted"),
    },
    **dict.fromkeys(("event_erred", "event_stored", "event_dropped"), _ERC),
}


def _stopped_early(document: Keys, keys: Keys, learner: str) -> Keys:
    """Format 1 stopped a run as soon as it was right, even under noise."""
    said = "stop_early" in document | keys
    return keys if said or learner.startswith("gla") else keys | {"stop_early": True}


def _weighed_entries(document: Keys, keys: Keys, learner: str) -> Keys:
    """Format 1 gave a target's inputs no frequencies, and a form its own at each repeat."""
    return keys | {"weigh": "entries"}


_FORMAT_1 = Migration(
    views=(
        *("experiments", "runs", "example_runs", "presentations", "probes"),
        *("explorations", "explored_states", "explored_edges"),
        *("lexicon_settings", "log_tests", "lexicon_trials", "contrast_pairs", "lexicon_tests"),
        *("joins", "suppositions", "fitting_grammars", "morphemes"),
        *("errors", "revisions", "hierarchies", "strata", "ercs", "dropped_ercs", "choices"),
        *("conflicts", "notes", "parses", "branchings", "ranking_values"),
    ),
    joins=dict.fromkeys(_NUMBERED, _WITH_NAMES),
    columns={
        **_NUMBERED,
        "event_recorded": {
            "word": f"struct_insert(old.word, spelled := {_OUTPUT.format('old.word.label')})"
        },
        "event_mapped": {"spoken": _OUTPUT.format("old.word")},
        "event_tested": {"spoken": _OUTPUTS},
        "event_joined": {"spoken": _OUTPUTS},
        "log_conditions": {
            "varied_values": """json_merge_patch(old.parameters,
                CASE WHEN regexp_matches(old.varied, '(^|, )order=') THEN '{"language": null}'
                ELSE '{"language": null, "order": null}' END)""",
            "strategy": f"CASE WHEN {_GRADUAL} THEN 'OptimalityTheory' END",
            "evaluation_noise": f"CASE WHEN {_GRADUAL} THEN {_EVALUATION_NOISE} END",
        },
        "event_chose": {"chances": "[]"},
        "log_scores": {
            "reproduces_data": "old.accuracy = 1",
            **{
                column: f"CASE WHEN old.score NOT IN ({_UNTESTED_SCORES}) THEN old.{column} END"
                for column in ("overgenerated", "extra_forms", "same_inventory")
            },
        },
    },
    restatements=(
        _stopped_early,
        _weighed_entries,
        _judged_by_optima,
        _fixed_activate,
        _fixed_in_evaluations,
    ),
)

MIGRATIONS: dict[int, Migration] = {1: _FORMAT_1}
