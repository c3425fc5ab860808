-- Each hierarchy that a learner passed through, and the datum that led to it.
-- Without `run`, it covers the example runs: every single run, and a few of each sweep.
SELECT run_id, r.learner, h.step, h.cause, h.hierarchy, h.r_measure
FROM hierarchies AS h JOIN runs AS r USING (run_id)
WHERE run_id IN (SELECT coalesce(CAST(getvariable('run') AS BIGINT), run_id) FROM example_runs)
ORDER BY run_id, h.step, h.seq;
