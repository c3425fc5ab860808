"""Generations: learners who grow up and speak to the next."""
