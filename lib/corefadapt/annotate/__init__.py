"""Syntax for text that has none: spaCy where it is installed, and surface rules otherwise."""

from corefadapt.annotate.pipeline import ensure_syntax
from corefadapt.annotate.plain import read_plain_text

__all__ = ["ensure_syntax", "read_plain_text"]
