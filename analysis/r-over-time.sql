-- The r-measure at the start and after each step that changed the hierarchy.
-- Without `run`, it covers the example runs: every single run, and a few of each sweep.
WITH changes AS (
    SELECT run_id, step, arg_max(r_measure, seq) AS r_measure
    FROM hierarchies
    WHERE run_id IN (SELECT coalesce(CAST(getvariable('run') AS BIGINT), run_id) FROM example_runs)
    GROUP BY run_id, step
)
SELECT run_id, r.learner, c.step, c.r_measure,
       c.r_measure - lag(c.r_measure) OVER (PARTITION BY run_id ORDER BY c.step) AS change
FROM changes AS c JOIN runs AS r USING (run_id)
ORDER BY run_id, c.step;
