"""Corpus files in and out. The manual's page on formats has the rules for each."""

from corefadapt.formats.jsonlines import from_record
from corefadapt.formats.jsonlines_writer import to_record
from corefadapt.formats.reading import iter_documents, read
from corefadapt.formats.writing import check_output, write

__all__ = ["check_output", "from_record", "iter_documents", "read", "to_record", "write"]
