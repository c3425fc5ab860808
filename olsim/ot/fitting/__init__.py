"""Weights from all the data at once: MaxEnt by its likelihood, Harmonic Grammar by its winners."""
