"""Exact answers: every state that a learner can reach, and the hunt for counterexamples."""
