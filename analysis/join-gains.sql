-- Each ERC that a join added to the store, and the contrast pair that it came from.
-- Without `run`, it covers the example runs: every single run, and a few of each sweep.
SELECT run_id, r.learner, j.step, j.words[1] AS first_word, j.words[2] AS second_word,
       len(j.inputs) AS sets_joined, unnest(j.added) AS added
FROM joins AS j JOIN runs AS r USING (run_id)
WHERE run_id IN (SELECT coalesce(CAST(getvariable('run') AS BIGINT), run_id) FROM example_runs)
ORDER BY run_id, j.step, j.seq, added;
