-- The share of each outcome in each condition, with its 95% interval.
WITH counts AS (
    SELECT experiment_id, learner, varied, outcome, count(*) AS runs, min(run_id) AS example
    FROM runs
    GROUP BY ALL
), met AS (
    SELECT experiment_id, outcome, min(example) AS first_run FROM counts GROUP BY ALL
)
SELECT c.experiment_id, c.scenario, c.learner, c.varied, met.outcome, coalesce(n.runs, 0) AS runs,
       e.mean AS share, e.low, e.high, c.status, n.example
FROM conditions AS c
JOIN met USING (experiment_id)
JOIN estimates AS e ON (e.experiment_id, e.learner, e.measure) = (c.experiment_id, c.learner, met.outcome)
                   AND e.varied IS NOT DISTINCT FROM c.varied
LEFT JOIN counts AS n ON (n.experiment_id, n.learner, n.outcome) = (c.experiment_id, c.learner, met.outcome)
                     AND n.varied IS NOT DISTINCT FROM c.varied
ORDER BY c.first_condition_id, n.example, met.first_run;
