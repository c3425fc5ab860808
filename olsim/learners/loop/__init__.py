"""The inner loop: learners whose grammar is a number for each constraint, as kernels."""
