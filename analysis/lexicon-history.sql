-- Each feature set or retracted, in order, and the entry that it left; `morpheme` picks one.
-- Without `run`, it covers the example runs: every single run, and a few of each sweep.
SELECT run_id, r.learner, s.step, s.morpheme, s.unit, s.feature, s."value", s.reason, s.source,
       s.entry
FROM lexicon_settings AS s JOIN runs AS r USING (run_id)
WHERE run_id IN (SELECT coalesce(CAST(getvariable('run') AS BIGINT), run_id) FROM example_runs)
  AND s.morpheme = coalesce(CAST(getvariable('morpheme') AS VARCHAR), s.morpheme)
ORDER BY run_id, s.step, s.seq;
