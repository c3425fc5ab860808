-- Each form at each probe of a run that had `probe_every`. A grammar that is judged by its optima
-- is `correct` on a form if nothing else can win; one that is judged by its distribution, if the
-- form's predicted share of its input is within the tolerance of its observed share.
-- A faithful mapping goes by the name of its output.
CREATE VIEW form_probes AS
SELECT p.run_id, p.step, d.datum, CASE WHEN d.input = d.output THEN d.output ELSE d.form END AS form,
       g.shares[d.datum + 1].observed AS observed,
       g.shares[d.datum + 1].predicted AS predicted,
       CASE WHEN c.tolerance IS NULL THEN g.right_on[d.datum + 1]
            ELSE abs(predicted - observed) <= c.tolerance END AS correct
FROM (SELECT DISTINCT run_id, step, score FROM log_probes) AS p
JOIN log_runs AS r USING (run_id)
JOIN log_conditions AS c USING (condition_id)
JOIN log_scores AS g ON g.score = p.score
JOIN log_data AS d ON d.condition_id = c.condition_id
WHERE g.right_on IS NOT NULL AND NOT d.noise;

-- The one definition of "acquired": a form is acquired at the first probe from which it is correct
-- at every probe to the end of the run. A run that cycles has no end, so the form must be correct
-- all the way round. `acquired_at` is NULL for a form that never is acquired.
CREATE VIEW acquisitions AS
WITH probed AS (
    SELECT *, max(step) FILTER (NOT correct) OVER (PARTITION BY run_id, datum) AS last_wrong
    FROM form_probes
)
SELECT run_id, datum, form,
       min(step) FILTER (last_wrong IS NULL
                         OR step > last_wrong AND (cycle_start < 0 OR last_wrong < cycle_start))
           AS acquired_at
FROM probed JOIN log_runs USING (run_id)
GROUP BY run_id, datum, form;

-- For each run, its forms as they were acquired. Those of one probe are joined by "=".
CREATE VIEW acquisition_orders AS
WITH stages AS (
    SELECT run_id, acquired_at, string_agg(form, ' = ' ORDER BY datum) AS forms
    FROM acquisitions GROUP BY run_id, acquired_at
)
SELECT run_id,
       string_agg(forms, ' < ' ORDER BY acquired_at) FILTER (acquired_at IS NOT NULL) AS acquired,
       any_value(forms) FILTER (acquired_at IS NULL) AS not_acquired
FROM stages GROUP BY run_id;

-- How often each order occurs, within one condition and one language. Runs whose probes do not tell
-- of each form make one row, which has no order and no share.
CREATE VIEW order_frequencies AS
WITH orders AS (
    SELECT experiment_id, condition_id, learner, varied, language, status, acquired, not_acquired,
           o.run_id IS NOT NULL AS measured, count(*) AS runs, min(r.run_id) AS example_run
    FROM measurements AS r LEFT JOIN acquisition_orders AS o ON o.run_id = r.run_id
    GROUP BY ALL
), shares AS (
    SELECT *, sum(runs) OVER (PARTITION BY experiment_id, condition_id) AS total,
           CASE WHEN measured THEN runs / total END AS share, share * (1 - share) AS variance
    FROM orders
)
SELECT experiment_id, condition_id, learner, varied, language, acquired, not_acquired, runs, share,
       CASE WHEN NOT measured OR status = 'exact' THEN share
            WHEN status = 'sampled' THEN share - interval_reach(share, variance, total) END AS low,
       CASE WHEN NOT measured OR status = 'exact' THEN share
            WHEN status = 'sampled' THEN share + interval_reach(1 - share, variance, total) END AS high,
       example_run,
       CASE WHEN measured THEN status
            ELSE 'not measured: it needs --set probe_every=N, and at most 1,000 forms' END AS status
FROM shares;
