-- The forms that converged grammars admit, though the language lacks them or they were not heard.
WITH grammars AS (
    SELECT experiment_id, learner, varied, status, language, extra_forms,
           CASE WHEN same_mapping IS NULL THEN 'not heard' ELSE 'not in the language' END AS because,
           count(*) AS runs, min(run_id) AS example
    FROM measurements
    WHERE overgenerates
    GROUP BY ALL
)
SELECT experiment_id, learner, varied, status, language, form, because,
       CAST(sum(runs) AS BIGINT) AS runs, min(example) AS example
FROM grammars, unnest(extra_forms) AS extra(form)
GROUP BY ALL
ORDER BY example, form;
