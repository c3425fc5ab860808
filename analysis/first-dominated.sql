-- When constraint `a` first dominated constraint `b`; by default, for every pair.
-- Without `run`, it covers the example runs: every single run, and a few of each sweep.
WITH layers AS (
    SELECT run_id, step, seq, cause, unnest(strata) AS names, generate_subscripts(strata, 1) AS stratum
    FROM hierarchies
    WHERE run_id IN (SELECT coalesce(CAST(getvariable('run') AS BIGINT), run_id) FROM example_runs)
      AND r_measure IS NOT NULL  -- no weight dominates another
), places AS (
    SELECT run_id, step, seq, cause, stratum, unnest(names) AS name FROM layers
)
SELECT run_id, r.learner, high.name AS a, low.name AS b, min(step) AS step,
       arg_min_null(high.cause, [step, seq]) AS cause
FROM places AS high
JOIN places AS low USING (run_id, step, seq)
JOIN runs AS r USING (run_id)
WHERE high.stratum < low.stratum
  AND high.name = coalesce(getvariable('a'), high.name)
  AND low.name = coalesce(getvariable('b'), low.name)
GROUP BY run_id, r.learner, a, b
ORDER BY run_id, step, a, b;
