-- For each condition, the number of languages in which the order of the data changed the result.
WITH languages AS (
    SELECT experiment_id, learner, varied, status, condition_id,
           CASE WHEN count(*) > 1 THEN count(DISTINCT outcome) > 1 END AS outcome_varies,
           CASE WHEN count(*) > 1 THEN count(DISTINCT hierarchy) > 1 END AS hierarchy_varies,
           bool_or(cycled) AS cycles, bool_or(overgenerates) AS overgenerates
    FROM measurements
    GROUP BY experiment_id, learner, varied, status, condition_id
)
SELECT experiment_id, learner, varied, status, count(*) AS languages,
       CAST(sum(CAST(outcome_varies AS INTEGER)) AS BIGINT) AS outcome_varies,
       CAST(sum(CAST(hierarchy_varies AS INTEGER)) AS BIGINT) AS hierarchy_varies,
       count(*) FILTER (cycles) AS ever_cycles,
       CAST(sum(CAST(overgenerates AS INTEGER)) AS BIGINT) AS ever_overgenerates
FROM languages
GROUP BY experiment_id, learner, varied, status
ORDER BY min(condition_id);
