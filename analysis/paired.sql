-- Pairs of learners on the same orders: how often only one converged, or had the higher r.
SELECT a.experiment_id, a.learner AS a, b.learner AS b, a.varied,
       CASE WHEN a.status = 'exact' THEN b.status ELSE a.status END AS status, count(*) AS orders,
       count(*) FILTER (a.converged AND NOT b.converged) AS only_a_converged,
       count(*) FILTER (b.converged AND NOT a.converged) AS only_b_converged,
       CAST(sum(CAST(a.r_measure > b.r_measure AS INTEGER)) AS BIGINT) AS a_higher_r,
       CAST(sum(CAST(b.r_measure > a.r_measure AS INTEGER)) AS BIGINT) AS b_higher_r
FROM measurements AS a
JOIN measurements AS b ON a.experiment_id = b.experiment_id AND a.run_index = b.run_index
 AND a.language IS NOT DISTINCT FROM b.language AND a.varied IS NOT DISTINCT FROM b.varied
 AND a.learner < b.learner
GROUP BY ALL
ORDER BY ALL;
