-- Learner `a` less learner `b` on the same orders, in the main measures, with 95% intervals.
SELECT experiment_id, a, b, a_varied AS varied, measure, runs AS pairs, mean AS difference, low, high,
       status
FROM differences
WHERE a < b AND a_varied IS NOT DISTINCT FROM b_varied
  AND measure IN ('converged', 'overgenerates', 'errors_to_convergence', 'r_at_convergence')
ORDER BY ALL;
