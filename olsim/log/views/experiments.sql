CREATE VIEW experiments AS
SELECT e.experiment_id, e.kind, e.scenario, e.title, e.summary_only, p.planned_runs,
       coalesce(f.finished_runs, 0) AS finished_runs,
       coalesce(f.finished_runs, 0) = p.planned_runs AS complete,
       e.constraints, e.faithfulness, e.olsim_version,
       -- No shell can reach a learner that was defined in a notebook, a script or a function.
       CASE WHEN p.importable
            THEN coalesce(e.command, concat('olsim repeat ', e.experiment_id, e.db_option))
       END AS command,
       s.call, e.settings, s.versions, p.plug_ins
FROM log_experiments AS e
JOIN (SELECT experiment_id, CAST(sum(planned_runs) AS BIGINT) AS planned_runs,
             NOT bool_or(regexp_matches(learner, '^__main__:|<locals>')) AS importable,
             to_json(map_from_entries(list(DISTINCT (learner, source_digest))
                                      FILTER (WHERE source_digest IS NOT NULL))) AS plug_ins
      FROM log_conditions GROUP BY experiment_id) AS p USING (experiment_id)
LEFT JOIN (FROM log_sittings WHERE sitting = 1) AS s USING (experiment_id)
LEFT JOIN (SELECT experiment_id, count(*) AS finished_runs
           FROM log_runs JOIN log_conditions USING (condition_id)
           GROUP BY experiment_id) AS f USING (experiment_id);

-- The command that began an experiment, and each that resumed it.
CREATE VIEW sittings AS
SELECT experiment_id, sitting, started, call, versions FROM log_sittings;

CREATE VIEW condition_settings AS
SELECT experiment_id, condition_id, learner, settings FROM log_conditions;

CREATE VIEW runs AS
SELECT r.run_id, c.learner, o.name AS outcome, c.seed, e.scenario, c.language, c.varied,
       r.forms, r.errors, r.revisions,
       g.hierarchy.text AS hierarchy, log_if_ranked(c.strategy, g.hierarchy.r_measure) AS r_measure,
       g.lexicon, g.accuracy, g.reproduces_data,
       g.admitted, g.overgenerated, g.extra_forms, g.same_inventory, g.same_mapping,
       c.data_consistent, c.conflict, nullif(r.cycle_start, -1) AS cycle_start, r.steps,
       g.hierarchy.strata AS strata, log_if_ranked(c.strategy, g.hierarchy.s_measure) AS s_measure,
       c.data_order, c.first_index + r.run_id - c.first_run_id AS run_index, c.ties,
       c.experiment_id, c.condition_id, c.varied_values,
       c.strategy, c.evaluation_noise, g."values", g.log_likelihood, g.distance, c.tolerance,
       nullif(r.settled_at, -1) AS settled_at, map_from_entries(g.underlying) AS underlying,
       g.test_accuracy, g.tested,
       c.generation, (r.run_id - c.first_run_id) % c.chains AS chain, g.speaks
FROM log_runs AS r
JOIN log_conditions AS c USING (condition_id)
JOIN log_experiments AS e USING (experiment_id)
JOIN log_outcomes AS o USING (outcome)
JOIN log_scores AS g USING (score);

-- The first run with each outcome in each condition: every run of `olsim run`, and a few of a sweep.
CREATE VIEW example_runs AS
SELECT min(run_id) AS run_id FROM log_runs GROUP BY condition_id, outcome;

CREATE VIEW presentations AS
SELECT s.run_id, s.step, t.time,
       CASE WHEN c.generation > 1 THEN 'run ' || (s.run_id - coalesce(b.speaker, c.chains))
            ELSE c.speakers[coalesce(b.speaker, t.speaker) + 1] END AS speaker,
       d.form, d.input, d.output, CASE WHEN coalesce(c.generation, 1) = 1 THEN d.noise END AS noise,
       e.reaction IS NOT NULL AS error,
       CASE WHEN c.generation > 1 THEN s.run_id - coalesce(b.speaker, c.chains) END AS teacher
FROM log_run_steps AS s
JOIN log_conditions AS c USING (condition_id)
JOIN log_turns AS t ON t.condition_id = s.condition_id AND t.step = s.step
JOIN log_data AS d ON d.condition_id = s.condition_id AND d.datum = s.datum
LEFT JOIN log_said_by AS b ON b.run_id = s.run_id AND b.step = s.step
LEFT JOIN (SELECT DISTINCT reaction FROM event_erred) AS e ON e.reaction = s.reaction;

CREATE VIEW probes AS
SELECT p.run_id, p.step, p.time, g.accuracy,
       log_if_ranked(c.strategy, g.hierarchy.r_measure) AS r_measure,
       g.admitted, g.overgenerated, g.hierarchy.text AS hierarchy,
       g."values", g.log_likelihood, g.distance
FROM log_probes AS p
JOIN log_runs AS r USING (run_id)
JOIN log_conditions AS c USING (condition_id)
JOIN log_scores AS g ON g.score = p.score;
