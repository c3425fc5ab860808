"""The simulator: scenarios, speakers, runs, sweeps and exact exploration."""
