"""Corpus files in and out. The manual's page on formats has the rules for each."""

from corefadapt.data.formats.jsonlines import from_record, to_record
from corefadapt.data.formats.reading import iter_documents, read
from corefadapt.data.formats.writing import check_output, write

__all__ = ["check_output", "from_record", "iter_documents", "read", "to_record", "write"]
