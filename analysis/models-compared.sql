-- For each condition of the latest experiment with probabilistic grammars: how well it fits the data.
WITH latest AS (
    SELECT coalesce(CAST(getvariable('experiment') AS INTEGER), max(experiment_id)) AS experiment_id
    FROM runs WHERE distance IS NOT NULL
), means AS (
    SELECT experiment_id, learner, varied,
           any_value(mean) FILTER (measure = 'converged') AS within_tolerance,
           any_value(mean) FILTER (measure = 'accuracy') AS accuracy,
           any_value(mean) FILTER (measure = 'distance') AS largest_distance,
           any_value(mean) FILTER (measure = 'log_likelihood') AS log_likelihood
    FROM estimates JOIN latest USING (experiment_id)
    GROUP BY ALL
)
SELECT concat_ws(', ', c.learner, c.varied) AS condition, status, runs,
       within_tolerance, accuracy, largest_distance, log_likelihood
FROM conditions AS c
JOIN means AS m ON c.experiment_id = m.experiment_id AND c.learner = m.learner
               AND c.varied IS NOT DISTINCT FROM m.varied
WHERE largest_distance IS NOT NULL
ORDER BY first_condition_id;
