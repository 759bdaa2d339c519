"""Finding a pretrained encoder's files, in a folder or on the Hugging Face Hub."""

import hashlib
import json
import re
from importlib import util
from pathlib import Path
from typing import Any

from corefadapt.data.datasets.download import is_offline
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.cache import cached
from corefadapt.runtime.files import expanded

SUGGESTED = "FacebookAI/roberta-base"
MULTILINGUAL, MULTILINGUAL_KIND = "FacebookAI/xlm-roberta-base", "xlm-roberta"
# Those that the bundled models read with, so that one download serves every model.
REVISIONS = {
    SUGGESTED: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    MULTILINGUAL: "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
}
CONFIG, TOKENIZER, WEIGHTS = FILES = ("config.json", "tokenizer.json", "model.safetensors")
PACKAGES = ("ctranslate2", "huggingface_hub", "safetensors", "tokenizers")
_HUB_NAME = re.compile(r"\w+([.-]\w+)*/\w+([.-]\w+)*", re.ASCII)
_NUMBERS = (
    "num_hidden_layers", "num_attention_heads", "hidden_size", "vocab_size",
    "max_position_embeddings", "bos_token_id", "eos_token_id", "pad_token_id",
)  # fmt: skip


class EncoderUnavailable(CorefAdaptError):
    """The encoder, or the software that runs it, is not on this machine."""


def require_packages() -> None:
    if missing := [package for package in PACKAGES if util.find_spec(package) is None]:
        raise EncoderUnavailable(
            f"an encoder needs {', '.join(missing)}; in corefadapt's checkout, run "
            "`pip install '.[encoder]'`"
        )


def locate(name: str, revision: str = "") -> tuple[Path, str]:
    """The folder that holds the files, and the Hub's revision if they came from there."""
    require_packages()
    folder = expanded(name)
    if name and folder.is_dir():
        revision = ""
    elif _HUB_NAME.fullmatch(name):
        folder = _download(name, revision or REVISIONS.get(name, ""))
        revision = folder.name
    else:
        raise CorefAdaptError(
            f"the encoder {name!r} is neither a folder nor a name such as {SUGGESTED}"
        )
    if absent := [file for file in FILES if not (folder / file).is_file()]:
        raise CorefAdaptError(
            f"the encoder {name} has no {' or '.join(absent)}; it needs {', '.join(FILES)}"
        )
    return folder, revision


def _download(name: str, revision: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        kept = [try_to_load_from_cache(name, file, revision=revision or None) for file in FILES]
    except ValueError as error:
        raise CorefAdaptError(f"the encoder {name!r} is no folder, and no valid name") from error
    except OSError as error:
        raise _unavailable(name, error) from error
    if all(isinstance(path, str) for path in kept):
        return Path(str(kept[0])).parent
    if is_offline():
        raise EncoderUnavailable(
            f"the encoder {name} is no folder and is not in the cache, and COREFADAPT_OFFLINE "
            "forbids downloads; unset it, or name a folder that holds the encoder"
        )
    # The weights come last, so that an encoder of no use is refused before them.
    for file in FILES:
        try:
            folder = Path(str(hf_hub_download(name, file, revision=revision or None))).parent
        except Exception as error:  # The client's errors share no base class.
            raise _unavailable(name, error) from error
        read_config(folder)
        revision = folder.name
    return folder


def _unavailable(name: str, error: BaseException) -> EncoderUnavailable:
    """With the client's own cause, which it may have wrapped in advice about the network."""
    cause = error.__cause__ if isinstance(error, FileNotFoundError) else None
    said = " ".join(str(cause or error).split()).rstrip(".") or type(cause or error).__name__
    is_local = isinstance(error, OSError) and error.filename
    advice = "; set HF_HOME to a folder that you can write to" if is_local else ""
    return EncoderUnavailable(
        f"the encoder {name} is no folder, and cannot be downloaded: {said}{advice}"
    )


def checksum(folder: Path) -> str:
    """One SHA-256 sum for the three files. It is kept for as long as they stay untouched."""
    stats = [(folder / name).stat() for name in FILES]
    untouched = [(own.st_ino, own.st_size, own.st_mtime_ns, own.st_ctime_ns) for own in stats]
    return cached((str(folder.resolve()), untouched), lambda: _checksum(folder), "checksum")


def _checksum(folder: Path) -> str:
    sums = hashlib.sha256()
    for name in FILES:
        with (folder / name).open("rb") as file:
            sums.update(hashlib.file_digest(file, "sha256").digest())
    return sums.hexdigest()


def read_config(folder: Path) -> dict[str, Any]:
    """The settings of a RoBERTa or XLM-R model. Any other kind is refused."""
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        kind = config["model_type"]
    except (ValueError, LookupError, TypeError) as error:
        raise CorefAdaptError(
            f"{folder / CONFIG}: not a model's configuration; copy the encoder again"
        ) from error
    if kind not in ("roberta", MULTILINGUAL_KIND):
        raise CorefAdaptError(
            f"{folder / CONFIG}: the model is a {kind}; use a RoBERTa, such as {SUGGESTED}, or an "
            f"XLM-R, such as {MULTILINGUAL}"
        )
    unusable = [name for name in _NUMBERS if not isinstance(config.get(name), int)]
    unusable += ["hidden_act"] * (config.get("hidden_act", "gelu") != "gelu")
    if unusable:
        raise CorefAdaptError(
            f"{folder / CONFIG}: {', '.join(unusable)} missing or unusual; use a standard "
            f"RoBERTa, such as {SUGGESTED}"
        )
    return config
