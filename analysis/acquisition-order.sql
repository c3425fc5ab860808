-- In each condition and language: the orders in which forms are acquired, and how often each occurs.
-- It needs probes of each form: run or sweep with --set probe_every=N.
SELECT * EXCLUDE (condition_id)
FROM order_frequencies
WHERE experiment_id = coalesce(CAST(getvariable('experiment') AS INTEGER), experiment_id)
ORDER BY condition_id, runs DESC, example_run;
