CREATE VIEW explorations AS
SELECT exploration_id, scenario, title, learner, data_order, data_consistent, states, traps,
       p_converge, expected_forms, witness, constraints, faithfulness, budget, p_overgenerate,
       command, call, settings
FROM log_explorations;

CREATE VIEW explored_states AS
SELECT s.exploration_id, s.state, s.hierarchy.text AS hierarchy, s.hierarchy.r_measure AS r_measure,
       s.lexicon, s.stored_ercs, s."start", s.trap, s.outcome, s.probability,
       s.hierarchy.strata AS strata, s.overgenerated, s.extra_forms, s.same_mapping
FROM log_explored_states AS s;

CREATE VIEW explored_edges AS
SELECT exploration_id, source, target, forms FROM log_explored_edges;
