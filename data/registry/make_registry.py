"""Write the SHA-256 sums of the named corpora.

    python data/registry/make_registry.py MIRROR

MIRROR holds a folder for each, a checkout of the commit that `corefadapt.data.datasets.registry`
pins. Leave in `craft` only the articles whose `.copyright` file gives a Creative Commons licence,
and in `tne` only its dev, test and ood files. The output is in the format of `sha256sum`.
"""

import argparse
import hashlib
from pathlib import Path

from corefadapt.data.datasets.registry import SOURCES


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the SHA-256 sums of the named corpora.")
    parser.add_argument("mirror", type=Path)
    mirror = parser.parse_args().mirror
    for name, source in SOURCES.items():
        folder = mirror / source.folder
        lines = []
        for pattern in source.patterns:
            paths = sorted(folder.glob(pattern))
            if not paths:
                parser.error(f"{folder} has no {pattern}")
            for path in paths:
                digest = hashlib.sha256(path.read_bytes()).hexdigest()
                lines.append(f"{digest}  {path.relative_to(folder).as_posix()}\n")
        Path(__file__).with_name(f"{name}.sha256").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
