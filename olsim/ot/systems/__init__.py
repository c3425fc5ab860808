"""Systems that make their own tableaux."""
