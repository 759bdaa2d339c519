"""Which files of an output folder the program wrote. Any other is the user's, and is left alone.

A build lists its files with their checksums, and so does a notebook that runs by itself. A file
that is edited therefore becomes the user's.
"""

import json
from contextlib import suppress
from pathlib import Path

from corefadapt.runtime.files import WRITTEN, replacing, sha256

_LIST = ".corefadapt-files"


class Ledger:
    """The program's files in the folder `out`, by their paths within it."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self.sums: dict[str, list[str]] = {}
        self._from_notebooks: set[str] = set()
        with suppress(OSError, ValueError):
            self.sums = json.loads((out / _LIST).read_bytes())
        with suppress(OSError, ValueError):
            self._from_notebooks = {*(out / "results" / WRITTEN).read_text("utf-8").splitlines()}

    def owns(self, name: str) -> bool:
        """Whether there is a file of this name that the program wrote."""
        checksum = sha256(self.out / name)
        by_notebook = f"{checksum}  {name.removeprefix('results/')}" in self._from_notebooks
        return checksum in self.sums.get(name, ()) or by_notebook

    def save(self) -> None:
        """Write the list."""
        with replacing(self.out / _LIST) as scratch:
            scratch.write_text(json.dumps(self.sums, indent=0, sort_keys=True))
