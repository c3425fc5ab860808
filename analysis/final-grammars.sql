-- The distinct grammars and lexica that runs ended with, commonest first.
SELECT experiment_id, learner, language, hierarchy, lexicon, r_measure, overgenerated,
       count(*) AS runs, min(run_id) AS example
FROM runs
GROUP BY ALL
ORDER BY experiment_id, learner, runs DESC, example;
