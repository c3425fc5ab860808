-- The forms that learned grammars let in though the language lacks them.
WITH grammars AS (
    SELECT experiment_id, learner, language, extra_forms, count(*) AS runs, min(run_id) AS example
    FROM runs
    WHERE overgenerated > 0
    GROUP BY ALL
)
SELECT experiment_id, learner, language, form, CAST(sum(runs) AS BIGINT) AS runs, min(example) AS example
FROM grammars, unnest(extra_forms) AS extra(form)
GROUP BY experiment_id, learner, language, form
ORDER BY example, form;
