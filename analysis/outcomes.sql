-- The share of each outcome in each experiment, with Wilson's 95% interval.
WITH counts AS (
    SELECT experiment_id, scenario, learner, varied, outcome, count(*) AS runs, min(run_id) AS example,
           CAST(sum(count(*)) OVER (PARTITION BY experiment_id, learner, varied) AS DOUBLE) AS n,
           1.959964 AS z
    FROM runs
    GROUP BY experiment_id, scenario, learner, varied, outcome
), intervals AS (
    SELECT *, (runs + z ^ 2 / 2) / (n + z ^ 2) AS centre,
           z * sqrt(runs * (n - runs) / n + z ^ 2 / 4) / (n + z ^ 2) AS margin
    FROM counts
)
SELECT experiment_id, scenario, learner, varied, outcome, runs, runs / n AS share,
       greatest(centre - margin, 0) AS low, least(centre + margin, 1) AS high, example
FROM intervals
ORDER BY example;
