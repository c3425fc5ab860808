"""The Python API: one module for each command, all exported from `olsim`."""
