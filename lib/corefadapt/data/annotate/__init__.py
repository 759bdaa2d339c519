"""Syntax for text that has none: spaCy where it is installed, and surface rules otherwise."""

from corefadapt.data.annotate.pipeline import ensure_syntax
from corefadapt.data.annotate.plain import read_plain_text

__all__ = ["ensure_syntax", "read_plain_text"]
