"""The crossed study: bias against memory, under each tie policy, on each system."""
