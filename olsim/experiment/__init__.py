"""Experiments: carrying a plan out into a log, resuming it, and making its runs again."""
