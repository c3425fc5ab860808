-- In every view of events, `seq` orders the events of one step.

CREATE VIEW errors AS
SELECT s.run_id, s.step, e.seq, e.input, e.winner, e.loser,
       log_erc_text(e.erc, s.names) AS erc,
       log_names(e.erc.w, s.names) AS w, log_names(e.erc.l, s.names) AS l
FROM log_run_steps AS s JOIN event_erred AS e USING (reaction);

CREATE VIEW revisions AS
SELECT s.run_id, s.step, e.seq,
       log_hierarchy_text(e.before.ranking, s.names, s.comma) AS "before",
       log_hierarchy_text(e.after.ranking, s.names, s.comma) AS "after",
       e.cause, log_names(e.demoted, s.names) AS demoted,
       log_if_ranked(s.strategy, e.after.r_measure) AS r_measure,
       log_if_ranked(s.strategy, e.after.s_measure) AS s_measure,
       log_strata(e.after.ranking, s.names) AS strata
FROM log_run_steps AS s JOIN event_revised AS e USING (reaction);

-- The initial hierarchy, at step 0, and each revised one.
CREATE VIEW hierarchies AS
SELECT s.run_id, s.step, e.seq, log_hierarchy_text(e.hierarchy.ranking, s.names, s.comma) AS hierarchy,
       log_strata(e.hierarchy.ranking, s.names) AS strata,
       log_if_ranked(s.strategy, e.hierarchy.r_measure) AS r_measure, e.cause
FROM log_run_steps AS s
JOIN (SELECT reaction, seq, hierarchy, NULL AS cause FROM event_started
      UNION ALL
      SELECT reaction, seq, "after", cause FROM event_revised) AS e USING (reaction);

CREATE VIEW strata AS
SELECT run_id, step, seq, constraint_name, stratum,
       list_contains(faithfulness, constraint_name) AS faithfulness
FROM (SELECT run_id, step, seq, faithfulness, stratum, unnest(members) AS constraint_name
      FROM (SELECT run_id, step, seq, faithfulness, unnest(strata) AS members,
                   unnest(range(1, len(strata) + 1)) AS stratum
            FROM (SELECT s.run_id, s.step, e.seq, s.faithfulness,
                         log_strata(e.after.ranking, s.names) AS strata
                  FROM log_run_steps AS s JOIN event_revised AS e USING (reaction))));

CREATE VIEW ercs AS
SELECT s.run_id, s.step, e.seq, log_erc_text(e.erc, s.names) AS erc,
       log_names(e.erc.w, s.names) AS w, log_names(e.erc.l, s.names) AS l, e.source, e.guessed
FROM log_run_steps AS s JOIN event_stored AS e USING (reaction);

CREATE VIEW dropped_ercs AS
SELECT s.run_id, s.step, e.seq, log_erc_text(e.erc, s.names) AS erc,
       log_names(e.erc.w, s.names) AS w, log_names(e.erc.l, s.names) AS l
FROM log_run_steps AS s JOIN event_dropped AS e USING (reaction);

CREATE VIEW choices AS
SELECT s.run_id, s.step, e.seq, e.question, e.answer AS chosen, e.alternatives,
       e.count AS alternatives_count, nullif(e.chances, []) AS chances
FROM log_run_steps AS s JOIN event_chose AS e USING (reaction);

CREATE VIEW conflicts AS
SELECT s.run_id, s.step, e.seq, e.erc.text AS erc, e.erc.w AS w, e.erc.l AS l
FROM log_run_steps AS s
JOIN (SELECT reaction, seq, unnest(ercs) AS erc FROM event_contradicted) AS e USING (reaction);

CREATE VIEW notes AS
SELECT s.run_id, s.step, e.seq, e.note
FROM log_run_steps AS s
JOIN (SELECT reaction, seq, note FROM event_noted
      UNION ALL
      SELECT reaction, seq, reason FROM event_failed) AS e USING (reaction);

CREATE VIEW parses AS
SELECT s.run_id, s.step, e.seq, e.parse
FROM log_run_steps AS s JOIN event_parsed AS e USING (reaction);

CREATE VIEW branchings AS
SELECT s.run_id, s.step, e.seq, len(e.erred) AS erred, len(e.branches) AS kept,
       e.inconsistent, e.hypotheses
FROM log_run_steps AS s JOIN event_branched AS e USING (reaction);

CREATE VIEW ranking_values AS
SELECT s.run_id, s.step, e.seq, unnest(s.names) AS constraint_name,
       unnest(e."values") AS ranking_value
FROM log_run_steps AS s
JOIN event_adjusted AS e USING (reaction);

-- The grammar in force after each step, whether or not it changed there.
CREATE VIEW grammars AS
WITH ranked AS (
    SELECT run_id, step, arg_max(hierarchy, seq) AS hierarchy, arg_max(strata, seq) AS strata,
           arg_max(r_measure, seq) AS r_measure
    FROM hierarchies GROUP BY run_id, step),
valued AS (
    SELECT s.run_id, s.step, arg_max(e."values", e.seq) AS "values"
    FROM log_run_steps AS s JOIN event_adjusted AS e USING (reaction) GROUP BY s.run_id, s.step)
SELECT s.run_id, s.step, h.hierarchy, h.strata, h.r_measure,
       CASE WHEN v."values" IS NOT NULL THEN map(s.names, v."values") END AS "values"
FROM log_run_steps AS s
ASOF JOIN ranked AS h ON s.run_id = h.run_id AND s.step >= h.step
ASOF LEFT JOIN valued AS v ON s.run_id = v.run_id AND s.step >= v.step;
