"""Learners: pure functions from a state and a datum to events. One file each."""
