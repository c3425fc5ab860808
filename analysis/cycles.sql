-- The learners that cycled although their data were consistent, with a run to replay.
SELECT scenario, learner, language, hierarchy AS recurring_hierarchy, count(*) AS runs,
       min(run_id) AS run_id, arg_min(cycle_start, run_id) AS first_at_step,
       arg_min(forms, run_id) AS again_at_step
FROM runs
WHERE outcome = 'cycled' AND data_consistent
GROUP BY scenario, learner, language, hierarchy
ORDER BY run_id;
