-- The unit of every result: one learner with one set of varied values, in one experiment.
CREATE VIEW conditions AS
WITH logged AS (
    SELECT condition_id, count(*) AS runs, max(choices) AS choices FROM log_runs GROUP BY condition_id
), pooled AS (
    SELECT experiment_id, learner, varied, any_value(varied_values) AS varied_values,
           count(*) AS languages, CAST(sum(planned_runs) AS BIGINT) AS planned_runs,
           CAST(coalesce(sum(runs), 0) AS BIGINT) AS runs, min(condition_id) AS first_condition_id,
           bool_and(coalesce(exhaustive AND choices = 0, false)) AS certain,
           bool_or(coalesce(planned_runs > chains, false)) AS populous
    FROM log_conditions LEFT JOIN logged USING (condition_id)
    GROUP BY experiment_id, learner, varied
)
SELECT experiment_id, e.scenario, learner, varied, varied_values, languages, planned_runs, runs,
       CASE WHEN sum(planned_runs - runs) OVER (PARTITION BY experiment_id) > 0 THEN 'unfinished'
            WHEN certain THEN 'exact' ELSE 'sampled' END AS status,
       first_condition_id, populous
FROM pooled JOIN log_experiments AS e USING (experiment_id);

-- `runs`, with the measures that follow from it. This is their one definition. NULL is not measured.
CREATE VIEW measurements AS
SELECT r.*, c.status,
       -- The agents of one chain are no more independent than runs that hear one order.
       CASE WHEN c.languages > 1 OR c.populous THEN coalesce(chain, run_index) END AS shared_order,
       outcome = 'converged' AS converged,
       outcome = 'cycled' AS cycled,
       outcome = 'inconsistent' AS inconsistent,
       outcome = 'failed' AS failed,
       outcome = 'exhausted' AS exhausted,
       -- A run that did not converge has no final grammar to blame.
       CASE WHEN overgenerated IS NOT NULL THEN converged AND overgenerated > 0 END AS overgenerates,
       CASE WHEN overgenerates THEN 'converged, overgenerating' ELSE outcome END AS result,
       CASE WHEN converged THEN errors END AS errors_to_convergence,
       CASE WHEN converged THEN revisions END AS revisions_to_convergence,
       -- Format 1 did not record when a learner with values settled.
       CASE WHEN converged AND strategy IS NULL THEN coalesce(settled_at, forms)
            WHEN converged THEN settled_at END AS forms_to_convergence,
       CASE WHEN converged THEN r_measure END AS r_at_convergence,
       CASE WHEN converged THEN overgenerated END AS overgenerated_at_convergence
FROM runs AS r
JOIN conditions AS c ON r.experiment_id = c.experiment_id AND r.learner = c.learner
                    AND r.varied IS NOT DISTINCT FROM c.varied;

-- The measures that have means, as numbers.
CREATE VIEW log_measures AS
SELECT experiment_id, learner, varied, language, run_index, status, shared_order,
       CAST(COLUMNS(['converged', 'cycled', 'inconsistent', 'failed', 'exhausted', 'overgenerates',
                     'reproduces_data', 'same_inventory', 'same_mapping', 'errors', 'r_measure',
                     'accuracy', 'test_accuracy', 'distance', 'log_likelihood',
                     'errors_to_convergence', 'revisions_to_convergence', 'forms_to_convergence',
                     'r_at_convergence', 'overgenerated_at_convergence']) AS DOUBLE)
FROM measurements;

-- The mean of each measure in each condition, over the runs in which it was taken. But a run lacks
-- a log-likelihood when that is too low to measure, and a mean of the other runs would flatter.
CREATE VIEW estimates AS
WITH alike AS (
    SELECT * EXCLUDE (language, run_index), false AS signed, count(*) AS runs
    FROM log_measures
    GROUP BY ALL
), each_run AS (
    UNPIVOT alike ON COLUMNS(* EXCLUDE (experiment_id, learner, varied, status, shared_order, signed, runs))
    INTO NAME measure VALUE observed
)
FROM estimate('each_run')
QUALIFY measure <> 'log_likelihood' OR runs = max(runs) OVER (PARTITION BY experiment_id, learner, varied);

-- Condition `a` less condition `b`, over the pairs of runs that had one language and one order.
CREATE VIEW differences AS
WITH observations AS NOT MATERIALIZED (
    UNPIVOT log_measures
    ON COLUMNS(* EXCLUDE (experiment_id, learner, varied, language, run_index, status, shared_order))
    INTO NAME measure VALUE observed
), each_pair AS (
    SELECT a.experiment_id, a.learner AS a, a.varied AS a_varied, b.learner AS b,
           b.varied AS b_varied, a.measure, a.shared_order, a.observed - b.observed AS observed,
           CASE WHEN a.status = 'exact' THEN b.status ELSE a.status END AS status,
           1 AS runs, true AS signed
    FROM observations AS a
    JOIN observations AS b ON a.experiment_id = b.experiment_id AND a.measure = b.measure
     AND a.run_index = b.run_index AND a.language IS NOT DISTINCT FROM b.language
    WHERE a.learner <> b.learner OR a.varied IS DISTINCT FROM b.varied
)
FROM estimate('each_pair')
QUALIFY measure <> 'log_likelihood'
     OR runs = max(runs) OVER (PARTITION BY experiment_id, a, a_varied, b, b_varied);
