-- For each condition: how often it converged, with what effort, and how restrictively.
SELECT experiment_id, scenario, learner, varied, status, count(*) AS runs,
       count(*) FILTER (converged) AS converged, count(*) FILTER (cycled) AS cycled,
       CAST(sum(CAST(overgenerates AS INTEGER)) AS BIGINT) AS overgenerating,
       avg(errors) AS mean_errors, avg(revisions) AS mean_revisions, avg(forms) AS mean_forms,
       avg(r_measure) AS mean_r
FROM measurements
GROUP BY ALL
ORDER BY min(run_id);
