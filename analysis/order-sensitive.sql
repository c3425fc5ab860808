-- For each learner, the languages in which the order of the data changed the result.
WITH languages AS (
    SELECT experiment_id, learner, condition_id,
           count(DISTINCT outcome) > 1 AS outcome_varies,
           count(DISTINCT hierarchy) > 1 AS hierarchy_varies,
           bool_or(outcome = 'cycled') AS cycles, bool_or(overgenerated > 0) AS overgenerates
    FROM runs
    GROUP BY ALL
)
SELECT experiment_id, learner, count(*) AS languages,
       count(*) FILTER (outcome_varies) AS outcome_varies,
       count(*) FILTER (hierarchy_varies) AS hierarchy_varies,
       count(*) FILTER (cycles) AS ever_cycles, count(*) FILTER (overgenerates) AS ever_overgenerates
FROM languages
GROUP BY experiment_id, learner
ORDER BY min(condition_id);
