-- How often each learner converged on each scenario, with what effort, and how restrictively.
SELECT scenario, learner, count(*) AS runs,
       count(*) FILTER (outcome = 'converged') AS converged,
       count(*) FILTER (outcome = 'cycled') AS cycled,
       count(*) FILTER (overgenerated > 0) AS overgenerating,
       avg(revisions) AS mean_revisions, avg(forms) AS mean_forms, avg(r_measure) AS mean_r
FROM runs
GROUP BY scenario, learner
ORDER BY scenario, min(run_id);
