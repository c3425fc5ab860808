-- How many revisions, and how many forms, the runs that converged needed.
SELECT experiment_id, learner, revisions, count(*) AS runs,
       min(forms) AS fewest_forms, median(forms) AS median_forms, max(forms) AS most_forms
FROM runs
WHERE outcome = 'converged'
GROUP BY experiment_id, learner, revisions
ORDER BY experiment_id, learner, revisions;
