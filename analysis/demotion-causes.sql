-- Which datum caused which demotion.
-- Without `run`, it covers the example runs: every single run, and a few of each sweep.
SELECT run_id, r.learner, v.step, v.cause, v.demoted, v."before", v."after"
FROM revisions AS v JOIN runs AS r USING (run_id)
WHERE run_id IN (SELECT coalesce(CAST(getvariable('run') AS BIGINT), run_id) FROM example_runs)
ORDER BY run_id, v.step, v.seq;
