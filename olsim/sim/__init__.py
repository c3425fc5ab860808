"""The simulator: runs, sweeps and exact exploration."""
