"""olsim beside its peers. `python -m benchmarks` runs them all, on one core."""
