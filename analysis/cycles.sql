-- The conditions that cycled although their data were consistent, with a run to replay.
SELECT experiment_id, scenario, learner, varied, status, language, hierarchy AS recurring_hierarchy,
       count(*) AS runs, min(run_id) AS run_id, arg_min(cycle_start, run_id) AS first_at_step,
       arg_min(forms, run_id) AS again_at_step
FROM measurements
WHERE cycled AND data_consistent
GROUP BY experiment_id, scenario, learner, varied, status, language, hierarchy
ORDER BY run_id;
