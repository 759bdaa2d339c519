"""How fast corpora are read, against udapi and as they grow.

    python benchmarks/reading.py

Times are CPU seconds. Nothing is cached: each reading parses the files again.
"""

import gc
import json
import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import udapi
from udapi.block.read.conllu import Conllu

from corefadapt import formats
from corefadapt.datasets import load_corpus
from corefadapt.datasets.download import fetch
from corefadapt.datasets.registry import SOURCES, checksums
from corefadapt.errors import CorefAdaptWarning

ROUNDS = 3
GROWTH = 4


def _seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def _megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def _udapi_by_file(folder: Path) -> int:
    """Load each file with its entities, and let it go. udapi collects garbage after each."""
    paths = sorted(folder.glob("*.conllu"))
    return sum(len(udapi.Document(str(path)).coref_entities) for path in paths)


def _udapi_merged(folder: Path) -> int:
    """Load all the files as one document, which is udapi at its fastest."""
    document = udapi.Document()
    files = [str(path) for path in sorted(folder.glob("*.conllu"))]
    Conllu(files=files, merge=True).apply_on_document(document)
    return len(document.coref_entities)


def _stream(path: Path) -> int:
    return sum(1 for _ in formats.iter_documents(path))


def _growth(folder: Path) -> dict[str, float]:
    """Ratios of cost between one file of GUM documents and one that is `GROWTH` times as long."""
    documents = load_corpus("gum")[::40]
    costs = []
    for copies in (1, GROWTH):
        path = folder / f"{copies}.conllu"
        renamed = (replace(d, name=f"{d.name}-{n}") for n in range(copies) for d in documents)
        formats.write(renamed, path)
        read = partial(formats.read, path)
        seconds = min(_seconds(read) for _ in range(ROUNDS))
        costs.append((seconds, _megabytes(read), _megabytes(partial(_stream, path))))
    names = ("time_growth", "memory_growth", "streaming_memory_growth")
    return {name: large / small for name, small, large in zip(names, *costs, strict=True)}


def measure() -> dict[str, float]:
    """The target is a `speed_up` of 10, and growth no greater than `size_growth`."""
    folder = fetch("gum", SOURCES["gum"], checksums("gum")) / "dep"
    with warnings.catch_warnings(), tempfile.TemporaryDirectory() as scratch:
        warnings.simplefilter("ignore", CorefAdaptWarning)
        ours = _seconds(partial(formats.read, folder))
        theirs = _seconds(partial(_udapi_by_file, folder))
        merged = _seconds(partial(_udapi_merged, folder))
        return {
            "seconds": ours,
            "udapi_seconds": theirs,
            "speed_up": theirs / ours,
            "udapi_merged_seconds": merged,
            "speed_up_over_merged": merged / ours,
            "size_growth": GROWTH,
            **_growth(Path(scratch)),
        }


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
