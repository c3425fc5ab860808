-- In whom each contrast died under olsim evolve, and what that learner had not heard.
-- A row for each input that an agent says as none of its teachers did. `merges_with` are the inputs
-- that they kept apart from it and the agent does not. `unheard` is NULL for a summary-only run.
WITH outputs AS (
    SELECT lineage, speaks, original, input, string_agg(output, ' ~ ' ORDER BY output) AS output
    FROM spoken_languages GROUP BY ALL
), models AS (
    SELECT t.run_id, a.lineage, a.speaks, t.teacher
    FROM teachers AS t JOIN agents AS a ON a.run_id = t.teacher
    UNION ALL
    SELECT run_id, lineage, o.speaks, NULL
    FROM agents JOIN (SELECT DISTINCT lineage, speaks FROM outputs WHERE original) AS o USING (lineage)
    WHERE generation = 1
), innovators AS (
    SELECT a.run_id, a.lineage, a.speaks, list(DISTINCT m.speaks) AS models,
           list(m.teacher ORDER BY m.teacher) FILTER (m.teacher IS NOT NULL) AS teachers
    FROM agents AS a JOIN models AS m USING (run_id)
    GROUP BY ALL HAVING NOT bool_or(a.speaks = m.speaks)
), said AS (
    SELECT i.run_id, old.input, list_sort(list(DISTINCT old.output)) AS was, any_value(new.output) AS now
    FROM (SELECT run_id, lineage, speaks, unnest(models) AS model FROM innovators) AS i
    JOIN outputs AS old ON old.lineage = i.lineage AND old.speaks = i.model
    LEFT JOIN outputs AS new ON new.lineage = i.lineage AND new.speaks = i.speaks AND new.input = old.input
    GROUP BY ALL
), changes AS (
    SELECT a.run_id, a.input, array_to_string(a.was, ' or ') AS was, a.now,
           coalesce(list(b.input ORDER BY b.input) FILTER (b.input IS NOT NULL), []) AS merges_with
    FROM said AS a
    LEFT JOIN said AS b ON b.run_id = a.run_id AND b.now = a.now AND b.was <> a.was
    WHERE a.now IS NULL OR NOT list_contains(a.was, a.now)
    GROUP BY ALL
), unheard AS (
    SELECT run_id, list(form ORDER BY form) AS forms FROM (
        SELECT run_id, form FROM models JOIN spoken_languages USING (lineage, speaks)
        WHERE run_id IN (SELECT run_id FROM changes)
        EXCEPT
        SELECT run_id, form FROM presentations WHERE run_id IN (SELECT run_id FROM changes)
    ) GROUP BY run_id
)
SELECT run_id, a.learner, a.language, a.chain, a.generation, i.teachers, c.input, c.was, c.now,
       c.merges_with, CASE WHEN NOT e.summary_only THEN coalesce(u.forms, []) END AS unheard,
       a.experiment_id
FROM changes AS c
JOIN innovators AS i USING (run_id)
JOIN agents AS a USING (run_id)
JOIN log_experiments AS e USING (experiment_id)
LEFT JOIN unheard AS u USING (run_id)
ORDER BY a.lineage, a.chain, run_id, c.input
