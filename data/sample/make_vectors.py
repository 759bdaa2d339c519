"""Write vectors.npz, a short vector for each word of the sample. This needs the `encoder` extra."""

from pathlib import Path

import numpy as np

from corefadapt import load_corpus
from corefadapt.resolvers.network.encoder.source import SUGGESTED
from corefadapt.resolvers.network.encoder.spacing import as_written
from corefadapt.resolvers.network.encoder.vectors import Checkpoint
from corefadapt.runtime.files import replacing

WIDTH = 96


def main() -> None:
    sample, encoder = load_corpus("sample"), Checkpoint.find(SUGGESTED).network(threads=1)
    rows = np.vstack([encoder.word_vectors(as_written(d.text.words)) for d in sample]).astype(float)
    rows = (rows - rows.mean(axis=0)) / rows.std(axis=0)
    shortened = rows @ np.linalg.svd(rows, full_matrices=False)[2][:WIDTH].T
    tenths = np.clip(10 * shortened / shortened.std(), -127, 127).round().astype(np.int8)
    ends = np.cumsum([len(document.text.words) for document in sample])
    by_name = dict(zip((d.name for d in sample), np.split(tenths, ends[:-1]), strict=True))
    with replacing(Path(__file__).parent / "vectors.npz") as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **by_name)


if __name__ == "__main__":
    main()
