-- The distinct grammars and lexica that each condition's runs ended with, commonest first.
SELECT experiment_id, learner, varied, status, language, hierarchy, lexicon, r_measure, overgenerated,
       count(*) AS runs, min(run_id) AS example
FROM measurements
GROUP BY ALL
ORDER BY experiment_id, learner, varied, runs DESC, example;
