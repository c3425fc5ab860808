"""Optimality Theory itself: ERCs, hierarchies, tableaux, ranking and typology. No I/O."""
