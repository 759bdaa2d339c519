"""Running a frozen RoBERTa over a text of any length, to give each word a vector."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

import ctranslate2
import numpy as np
from safetensors import SafetensorError
from tokenizers import Tokenizer

from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.network.encoder.convert import convert
from corefadapt.resolvers.network.encoder.source import TOKENIZER, WEIGHTS, read_config
from corefadapt.runtime import memory
from corefadapt.runtime.arrays import FloatArray, IntArray
from corefadapt.runtime.files import new_folder
from corefadapt.runtime.resources import cache_dir

# The top third of the layers specialises in predicting masked words, and is not run.
_SHARE_OF_LAYERS = 2 / 3
# Raise the number when `convert` changes.
_CONVERSION = f"1-{ctranslate2.__version__}"
# A window repeats some of the last one, and leaves its own final pieces to the next.
_WINDOW, _BEFORE, _AFTER = 318, 56, 8
_MOST_PIECES_A_WORD = 8
_CLITICS = {"n't", "'s", "'re", "'m", "'ve", "'ll", "'d", "'", "%", "-", "/", *".,;:?!)]”"}
_OPENERS = {"-", "/", *"([“$"}


class Network:
    """The encoder in one folder. `checksum` names its converted form in the cache."""

    def __init__(self, folder: Path, checksum: str, threads: int) -> None:
        config = read_config(folder)
        try:
            layers = max(1, round(_SHARE_OF_LAYERS * config["num_hidden_layers"]))
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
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
        if room < _WINDOW:
            raise CorefAdaptError(
                f"{folder}: the encoder reads {room} pieces at once; use one that reads {_WINDOW}"
            )
        self._threads = threads
        memory.release()

        @lru_cache(maxsize=50_000)
        def pieces(word: str) -> list[int]:
            text = word.encode(errors="replace").decode()
            ids = tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids
            return ids[:_MOST_PIECES_A_WORD] or [config["pad_token_id"]]

        self._pieces = pieces

    def word_vectors(self, words: Sequence[str]) -> FloatArray:
        """Words × width, in half precision. A word's vector is the mean of its pieces'."""
        split = [self._pieces(word) for word in as_written(words)]
        ids = [piece for word in split for piece in word]
        ends = np.cumsum([len(word) for word in split])
        starts = np.append(0, ends[:-1])
        vectors = np.empty((len(words), self._width), np.float16)

        def fill(first: int, own: slice) -> None:
            window = [self._edges[0], *ids[first : first + _WINDOW], self._edges[1]]
            states = np.array(self._model.forward_batch([window]).last_hidden_state)[0, 1:]
            sums = np.add.reduceat(states[: ends[own][-1] - first], starts[own] - first)
            vectors[own] = sums / (ends[own] - starts[own])[:, None]

        with ThreadPoolExecutor(self._threads) as pool:
            list(pool.map(lambda window: fill(*window), windows(starts, ends)))
        return vectors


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


def windows(starts: IntArray, ends: IntArray) -> Iterator[tuple[int, slice]]:
    """Each window's first piece, and the words that take their vectors from it."""
    done = 0
    while done < len(starts):
        first = max(0, int(starts[done]) - _BEFORE)
        last = first + _WINDOW
        upto = int(np.searchsorted(ends, last - _AFTER * (last < ends[-1]), side="right"))
        yield first, slice(done, upto)
        done = upto


def as_written(words: Sequence[str]) -> list[str]:
    """Each word with the space that would stand before it in print, as the encoder learnt them."""
    return [
        word if word.lower().replace("’", "'") in _CLITICS or before in _OPENERS else f" {word}"
        for before, word in zip(("", *words), words, strict=False)
    ]
