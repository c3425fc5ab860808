"""The figures. They use matplotlib's objects and never pyplot, so they need no display."""
