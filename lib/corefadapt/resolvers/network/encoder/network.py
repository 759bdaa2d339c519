"""Running a frozen RoBERTa or XLM-R over a text of any length, to give each word a vector."""

import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory
from typing import Any

import ctranslate2
import numpy as np
from safetensors import SafetensorError
from tokenizers import Tokenizer

from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.network.encoder.convert import convert
from corefadapt.resolvers.network.encoder.source import (
    MULTILINGUAL_KIND,
    TOKENIZER,
    WEIGHTS,
    read_config,
)
from corefadapt.runtime import memory
from corefadapt.runtime.arrays import FloatArray, IntArray
from corefadapt.runtime.files import new_folder
from corefadapt.runtime.resources import cache_dir

# The top third of the layers specialises in predicting masked words, and is not run.
_SHARE_OF_LAYERS = 2 / 3
# Raise the number when `convert` changes.
_CONVERSION = f"1-{ctranslate2.__version__}"
# By edition: a window's pieces, and how many it repeats of the last. Its final few go to the next.
_WINDOWS, _AFTER = {1: (318, 56), 2: (510, 32)}, 8
_LEAST_ROOM = 318
_MOST_PIECES_A_WORD = 8


class Network:
    """The encoder in one folder. `checksum` names its converted form in the cache."""

    def __init__(self, folder: Path, checksum: str, threads: int) -> None:
        config = read_config(folder)
        try:
            layers = max(1, round(_SHARE_OF_LAYERS * config["num_hidden_layers"]))
            self.is_multilingual = config["model_type"] == MULTILINGUAL_KIND
            tokenizer = _tokenizer(folder / TOKENIZER, self.is_multilingual)
            self._edges = config["bos_token_id"], config["eos_token_id"]
            self._width = config["hidden_size"]
            room = config["max_position_embeddings"] - config["pad_token_id"] - 3
            convert_to = partial(convert, folder / WEIGHTS, config, layers)
            with _converted(f"{checksum[:16]}-{layers}-{_CONVERSION}", convert_to) as converted:
                self._model = _load(converted, threads)
        except CorefAdaptError:
            raise
        except (SafetensorError, LookupError, ValueError) as error:
            raise CorefAdaptError(
                f"{folder}: the encoder is damaged or incomplete ({error}); copy it again"
            ) from error
        if room < _LEAST_ROOM:
            raise CorefAdaptError(
                f"{folder}: the encoder reads {room} pieces at once; it must read {_LEAST_ROOM}"
            )
        self._threads, self._room = threads, room
        memory.release()

        @lru_cache(maxsize=50_000)
        def pieces(word: str) -> list[int]:
            text = word.encode(errors="replace").decode()
            ids = tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids
            return ids[:_MOST_PIECES_A_WORD] or [config["pad_token_id"]]

        self._pieces = pieces

    def word_vectors(self, words: Sequence[str], edition: int = 1) -> FloatArray:
        """Words × width, in half precision: the mean of each one's pieces. They have spaces."""
        split = [self._pieces(word) for word in words]
        size, repeated = min(self._room, _WINDOWS[edition][0]), _WINDOWS[edition][1]
        ids = [piece for word in split for piece in word]
        ends = np.cumsum([len(word) for word in split])
        starts = np.append(0, ends[:-1])
        vectors = np.empty((len(words), self._width), np.float16)

        def fill(first: int, own: slice) -> None:
            window = [self._edges[0], *ids[first : first + size], self._edges[1]]
            states = np.array(self._model.forward_batch([window]).last_hidden_state)[0, 1:]
            sums = np.add.reduceat(states[: ends[own][-1] - first], starts[own] - first)
            vectors[own] = sums / (ends[own] - starts[own])[:, None]

        with ThreadPoolExecutor(self._threads) as pool:
            list(pool.map(lambda window: fill(*window), windows(starts, ends, size, repeated)))
        return vectors


def _tokenizer(path: Path, is_multilingual: bool) -> Any:
    if not is_multilingual:
        return Tokenizer.from_file(str(path)).compile()
    # As it comes, it would put a space before every word, even a comma.
    spaces = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never"}
    settings = json.loads(path.read_bytes()) | {"pre_tokenizer": spaces}
    return Tokenizer.from_str(json.dumps(settings)).compile()


@contextmanager
def _converted(name: str, convert_to: Callable[[Path], None]) -> Iterator[Path]:
    """The folder of the 8-bit model. It is kept beside the downloads, where that can be written."""
    kept = cache_dir() / "encoders" / name
    with ExitStack() as stack:
        if not kept.is_dir():
            scratch = Path(stack.enter_context(TemporaryDirectory()))
            convert_to(scratch)
            with suppress(CorefAdaptError), new_folder(kept) as new:
                copytree(scratch, new, dirs_exist_ok=True)
        yield kept if kept.is_dir() else scratch


def _load(folder: Path, threads: int) -> ctranslate2.Encoder:
    try:
        return ctranslate2.Encoder(str(folder), inter_threads=threads, intra_threads=1)
    except RuntimeError as error:
        raise CorefAdaptError(
            f"{folder}: this copy of the encoder is damaged; remove it, and it is made again"
        ) from error


def windows(
    starts: IntArray, ends: IntArray, size: int, repeated: int
) -> Iterator[tuple[int, slice]]:
    """Each window's first piece, and the words that take their vectors from it."""
    done = 0
    while done < len(starts):
        first = max(0, int(starts[done]) - repeated)
        last = first + size
        upto = int(np.searchsorted(ends, last - _AFTER * (last < ends[-1]), side="right"))
        yield first, slice(done, upto)
        done = upto
