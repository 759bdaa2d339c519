"""How fast GUM is read, against udapi, and how the cost grows with a file's length.

    python -m benchmarks reading

Times are CPU seconds after the imports. Each reading has a new process: nothing is kept from the
last one, and udapi, which collects garbage after every file, is not slowed by our objects.
"""

import json
import logging
import subprocess
import sys
import tempfile
import tracemalloc
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import udapi

from benchmarks.timing import summary
from corefadapt.data import formats
from corefadapt.data.datasets.download import fetch
from corefadapt.data.datasets.registry import SOURCES, checksums
from corefadapt.data.document import Corpus
from corefadapt.errors import CorefAdaptWarning

_PROGRAM = """
import logging, pathlib, sys, time, warnings
{imports}
warnings.simplefilter("ignore")
logging.disable(logging.WARNING)
path = pathlib.Path(sys.argv[1])
files = sorted(map(str, path.glob("*.conllu")))
start = time.process_time()
{work}
print(time.process_time() - start)
"""
_OURS = _PROGRAM.format(
    imports="from corefadapt.data import formats", work="kept = formats.read(path)"
)
_UDAPI_BY_FILE = _PROGRAM.format(
    imports="import udapi", work="for file in files: udapi.Document(file).coref_entities"
)
_UDAPI_MERGED = _PROGRAM.format(
    imports="import udapi; from udapi.block.read.conllu import Conllu",
    work="kept = udapi.Document(); Conllu(files=files, merge=True).apply_on_document(kept)\n"
    "kept.coref_entities",
)


def measure(repeats: int = 3) -> dict[str, Any]:
    """`ratio` is udapi's time over ours. Time and memory should grow like `size_growth`."""
    folder = fetch("gum", SOURCES["gum"], checksums("gum")) / "dep"
    with warnings.catch_warnings(), tempfile.TemporaryDirectory() as scratch:
        warnings.simplefilter("ignore", CorefAdaptWarning)
        corpus = formats.read(folder)
        mentions = _shared_mentions(corpus, folder)
        rounds = [
            [_seconds(program, folder) for program in (_UDAPI_BY_FILE, _OURS, _UDAPI_MERGED)]
            for _ in range(repeats)
        ]
        against_merged = summary([(merged, ours) for _, ours, merged in rounds])
        return {
            **summary([(by_file, ours) for by_file, ours, _ in rounds]),
            "merged_ratio": against_merged["ratio"],
            "merged_baseline_seconds": against_merged["baseline_seconds"],
            "mentions": mentions,
            **_growth(corpus, Path(scratch), repeats),
        }


def _seconds(program: str, path: Path) -> float:
    return float(subprocess.check_output([sys.executable, "-c", program, path]))


def _shared_mentions(corpus: Corpus, folder: Path) -> int:
    """How many mentions there are. It fails unless udapi finds the same words in each."""
    logging.disable(logging.WARNING)
    try:
        for document in corpus:
            ours = {
                tuple(word for start, end in mention.pieces() for word in range(start, end))
                for mention in document.mentions
            }
            if ours != _udapi_mentions(folder / f"{document.name}.conllu"):
                raise AssertionError(f"udapi finds other mentions in {document.name}")
    finally:
        logging.disable(logging.NOTSET)
    return sum(len(document.mentions) for document in corpus)


def _udapi_mentions(path: Path) -> set[tuple[int, ...]]:
    document = udapi.Document(str(path))
    index = {node: position for position, node in enumerate(document.nodes)}
    mentions = (mention.words for mention in document.coref_mentions)
    return {tuple(index[node] for node in nodes if node in index) for nodes in mentions} - {()}


def _growth(corpus: Corpus, folder: Path, repeats: int) -> dict[str, float]:
    """Ratios of cost between all of GUM in one file, and every fourth document in another."""
    short, long = folder / "short.conllu", folder / "long.conllu"
    for path, documents in ((short, corpus[::4]), (long, corpus[:])):
        path.write_text("".join(document.source for document in documents), encoding="utf-8")
    return {
        "long_megabytes": long.stat().st_size / 1e6,
        "size_growth": long.stat().st_size / short.stat().st_size,
        "time_growth": median(
            _seconds(_OURS, long) / _seconds(_OURS, short) for _ in range(repeats)
        ),
        "memory_growth": _peak(formats.read, long) / _peak(formats.read, short),
        "streaming_memory_growth": _peak(_stream, long) / _peak(_stream, short),
    }


def _stream(path: Path) -> int:
    return sum(1 for _ in formats.iter_documents(path))


def _peak(read: Callable[[Path], object], path: Path) -> int:
    tracemalloc.start()
    try:
        read(path)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
