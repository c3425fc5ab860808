-- A row each time a feature is set. A retraction sets it back to '?'.
CREATE VIEW lexicon_settings AS
SELECT s.run_id, s.step, e.seq, e.slot.morpheme AS morpheme, coalesce(e.slot.unit, 1) AS unit,
       e.slot.feature AS feature, e."value", e.reason, nullif(e.source, '') AS source, e.entry
FROM log_run_steps AS s
JOIN (SELECT reaction, seq, slot, "value", reason, source, entry FROM event_assigned
      UNION ALL
      SELECT reaction, seq, slot, '?', 'retracted', cause, entry FROM event_retracted
     ) AS e USING (reaction);

-- `event_tested`, with each unset feature as text.
CREATE VIEW log_tests AS
SELECT e.* REPLACE (u.names AS unset), CAST(1 AS BIGINT) << len(e.unset) AS local_lexica
FROM event_tested AS e
JOIN (SELECT reaction, seq,
             list(concat_ws(' ', slot.morpheme, slot.feature, slot.unit) ORDER BY n) AS names
      FROM (SELECT reaction, seq, unnest(unset) AS slot, unnest(range(len(unset))) AS n
            FROM event_tested)
      GROUP BY reaction, seq) AS u USING (reaction, seq);

-- A row each time local lexica are tested, on a contrast pair or on one word.
CREATE VIEW lexicon_trials AS
SELECT s.run_id, s.step, e.seq, e.words, e.unset,
       CASE WHEN e.exhaustive THEN e.local_lexica
            ELSE len(e.consistent) + len(e.inconsistent) END AS tested,
       len(e.consistent) AS consistent
FROM log_run_steps AS s JOIN log_tests AS e USING (reaction);

CREATE VIEW contrast_pairs AS
SELECT run_id, step, seq, words[1] AS first_word, words[2] AS second_word,
       unset, tested, consistent
FROM lexicon_trials WHERE len(words) = 2;

-- A row for each local lexicon tested. `lexicon` has a sign for each of the `unset` features.
-- An exhaustive test logs only the consistent ones, so the others are counted out here.
CREATE VIEW lexicon_tests AS
SELECT s.run_id, s.step, e.seq, e.words, e.unset, e.lexicon,
       list_contains(e.consistent, e.lexicon) AS consistent
FROM log_run_steps AS s
JOIN (SELECT reaction, seq, words, unset, consistent,
             translate(lpad(bin(n), CAST(len(unset) AS INTEGER), '0'), '01', '-+') AS lexicon
      FROM (SELECT *, unnest(range(local_lexica)) AS n FROM log_tests WHERE exhaustive)
      UNION ALL
      SELECT reaction, seq, words, unset, consistent, unnest(list_concat(consistent, inconsistent))
      FROM log_tests WHERE NOT exhaustive) AS e USING (reaction);

-- `inputs` has a list of ERCs for each of `lexica`: what it needs beyond those already stored.
CREATE VIEW joins AS
WITH input_sets AS (
    SELECT reaction, seq, n, lexicon, list(erc.text ORDER BY erc.text) AS ercs
    FROM (SELECT reaction, seq, n, i.lexicon AS lexicon, unnest(i.ercs) AS erc
          FROM (SELECT reaction, seq, unnest(inputs) AS i, unnest(range(len(inputs))) AS n
                FROM event_joined))
    GROUP BY reaction, seq, n, lexicon),
went_in AS (
    SELECT reaction, seq, list(lexicon ORDER BY n) AS lexica, list(ercs ORDER BY n) AS inputs
    FROM input_sets GROUP BY reaction, seq),
came_out AS (
    SELECT reaction, seq, list(erc.text ORDER BY erc.text) AS ercs,
           list(erc.text ORDER BY erc.text) FILTER (WHERE list_contains(added, erc)) AS added
    FROM (SELECT reaction, seq, added, unnest(ercs) AS erc FROM event_joined)
    GROUP BY reaction, seq)
SELECT s.run_id, s.step, e.seq, e.words, i.lexica, i.inputs,
       coalesce(o.ercs, []) AS ercs, coalesce(o.added, []) AS added
FROM log_run_steps AS s
JOIN event_joined AS e USING (reaction)
JOIN went_in AS i ON i.reaction = e.reaction AND i.seq = e.seq
LEFT JOIN came_out AS o ON o.reaction = e.reaction AND o.seq = e.seq;

CREATE VIEW suppositions AS
SELECT s.run_id, s.step, e.seq, e.slot.morpheme AS morpheme, coalesce(e.slot.unit, 1) AS unit,
       e.slot.feature AS feature, e."value", e.depth, e.grammars
FROM log_run_steps AS s JOIN event_supposed AS e USING (reaction);

CREATE VIEW fitting_grammars AS
SELECT s.run_id, s.step, e.seq, e.hierarchy.text AS hierarchy, e.hierarchy.r_measure AS r_measure,
       e.inventory, e.paradigm
FROM log_run_steps AS s JOIN event_fitted AS e USING (reaction);

-- A row each time the allomorphs of a morpheme of segments are lined up, which unsets its features.
CREATE VIEW alignments AS
SELECT s.run_id, s.step, e.seq, e.morpheme, e.entry, e.units, e.features
FROM log_run_steps AS s JOIN event_aligned AS e USING (reaction);

-- A morpheme of segments has the units and features of its last alignment.
CREATE VIEW morphemes AS
WITH heard AS (
    SELECT s.run_id, min(s.step) AS step, e.m.name AS morpheme, e.m.category AS category,
           max(e.m.length) AS units, max(e.m.length * e.features) AS features
    FROM log_run_steps AS s
    JOIN (SELECT reaction, features, unnest(r.word.morphemes) AS m
          FROM event_recorded AS r) AS e USING (reaction)
    GROUP BY s.run_id, e.m.name, e.m.category),
aligned AS (
    SELECT run_id, morpheme, arg_max(units, step) AS units, arg_max(features, step) AS features
    FROM alignments GROUP BY run_id, morpheme)
SELECT run_id, h.step, morpheme, h.category, coalesce(a.units, h.units) AS units,
       coalesce(a.features, h.features) AS features
FROM heard AS h LEFT JOIN aligned AS a USING (run_id, morpheme);

-- A row each time an entry changes. It holds up to `last_step`, which is NULL if it is the last.
CREATE VIEW entries AS
SELECT run_id, step, morpheme, entry,
       lead(step) OVER (PARTITION BY run_id, morpheme ORDER BY step) - 1 AS last_step
FROM (SELECT run_id, step, morpheme, arg_max(entry, seq) AS entry
      FROM (SELECT run_id, step, seq, morpheme, entry FROM lexicon_settings
            UNION ALL SELECT run_id, step, seq, morpheme, entry FROM alignments)
      GROUP BY run_id, step, morpheme);
