"""Domain adaptation for coreference resolution."""

__version__ = "0.1.0"
