"""What gives outputs: strata, ranking values or weights."""
