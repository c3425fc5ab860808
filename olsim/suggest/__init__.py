"""Suggesting an analysis of bare words: the Gen and the constraints that make them learnable."""
