"""Learners of underlying forms, and the parts that they share."""
