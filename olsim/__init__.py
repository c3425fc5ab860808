"""An event-sourced simulator of online learning in Optimality Theory."""

from lazy_loader import attach_stub

__version__ = "0.2.0"

# __init__.pyi lists the public names. Each is imported on first use, so commands start quickly.
__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
