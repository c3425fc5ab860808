"""Runs: who speaks when, what the learner makes of it, and when it ends."""
