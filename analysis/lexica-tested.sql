-- How many local lexica a learner tested, against the number of whole lexica that there are.
-- Without `run`, it covers the example runs: every single run, and a few of each sweep.
WITH space AS (
    SELECT run_id, count(*) AS morphemes, CAST(sum(features) AS BIGINT) AS features
    FROM morphemes
    WHERE run_id IN (SELECT coalesce(CAST(getvariable('run') AS BIGINT), run_id) FROM example_runs)
    GROUP BY run_id
)
SELECT run_id, r.learner, r.language, r.outcome, morphemes, features,
       CAST(coalesce(sum(t.tested), 0) AS BIGINT) AS lexica_tested,
       pow(2, features) AS lexical_space, lexica_tested / lexical_space AS share
FROM space JOIN runs AS r USING (run_id) LEFT JOIN lexicon_trials AS t USING (run_id)
GROUP BY run_id, r.learner, r.language, r.outcome, morphemes, features
ORDER BY run_id;
