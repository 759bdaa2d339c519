"""Keeping text as text in a CSV file."""

import re

_FORMULA = re.compile(r"^(?=\s*[=+\-@]|[\t\r'])")


def text_cell(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would take it for a formula."""
    return _FORMULA.sub("'", text)
