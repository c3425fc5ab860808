"""Other programs' files, in and out."""

from lazy_loader import attach_stub

# __init__.pyi lists the readers of the files that a scenario may name. Most scenarios name none,
# so each is imported on first use.
__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
