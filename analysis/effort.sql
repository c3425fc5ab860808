-- In each condition: how many revisions, and how many forms, the runs that converged needed.
SELECT experiment_id, learner, varied, status, revisions_to_convergence AS revisions, count(*) AS runs,
       min(forms_to_convergence) AS fewest_forms, median(forms_to_convergence) AS median_forms,
       max(forms_to_convergence) AS most_forms
FROM measurements
WHERE converged
GROUP BY experiment_id, learner, varied, status, revisions_to_convergence
ORDER BY experiment_id, learner, varied, revisions_to_convergence;
