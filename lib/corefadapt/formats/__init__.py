"""Corpus files in and out. The manual's page on formats has the rules for each."""

from corefadapt.formats.reading import iter_documents, read
from corefadapt.formats.writing import check_output, write

__all__ = ["check_output", "iter_documents", "read", "write"]
