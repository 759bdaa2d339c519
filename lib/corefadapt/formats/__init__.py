"""Corpus files in and out. The manual's page on formats has the rules for each."""

from corefadapt.formats.reading import iter_documents, read

__all__ = ["iter_documents", "read"]
