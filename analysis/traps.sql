-- The explored states from which a learner cannot converge.
SELECT exploration_id, e.scenario, e.learner, s.hierarchy, s.probability AS probability_of_ending_here
FROM explored_states AS s JOIN explorations AS e USING (exploration_id)
WHERE s.trap
ORDER BY exploration_id, s.state;
