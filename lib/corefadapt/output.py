"""Writing documents to whatever a file's extension names."""

from corefadapt.formats import write

__all__ = ["write"]
