-- A lineage is one learner, with one start and one set of values, through all its generations.
-- It goes by the number of its first generation's condition.
CREATE VIEW agents AS
SELECT r.run_id, c.learner, c.language, c.generation,
       (r.run_id - c.first_run_id) % c.chains AS chain,
       (r.run_id - c.first_run_id) // c.chains AS member,
       g.speaks, g.same_mapping, g.hierarchy.text AS hierarchy, g.lexicon,
       c.varied, c.experiment_id, c.condition_id, c.condition_id - c.generation + 1 AS lineage
FROM log_runs AS r
JOIN log_conditions AS c USING (condition_id)
JOIN log_scores AS g USING (score)
WHERE c.generation IS NOT NULL;

-- A lag is how far a teacher's run number is below its pupil's. A lone adult has no row for it.
CREATE VIEW teachers AS
SELECT r.run_id, r.run_id - coalesce(t.lag, c.chains) AS teacher
FROM log_runs AS r
JOIN log_conditions AS c USING (condition_id)
LEFT JOIN log_teachers AS t USING (run_id)
WHERE c.generation > 1;

CREATE VIEW spoken_languages AS
SELECT DISTINCT c.experiment_id, condition_id AS lineage, s.language AS speaks, s.original,
       s.input, s.output, s.form
FROM log_sayings AS s JOIN log_conditions AS c USING (condition_id);

CREATE VIEW passages AS
SELECT c.experiment_id, c.learner, condition_id AS lineage, p.source, p.target, p.probability
FROM log_passages AS p JOIN log_conditions AS c USING (condition_id);

-- The generation is NULL for the long run.
CREATE VIEW expected_languages AS
SELECT c.experiment_id, c.learner, c.language, condition_id AS lineage, e.generation, e.speaks,
       e.original, e.probability
FROM log_expectations AS e JOIN log_conditions AS c USING (condition_id);
