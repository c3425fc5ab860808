"""Figures, tables and the replay page, all drawn from the log alone."""
