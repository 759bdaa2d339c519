"""The model file: a zip of `model.json` and the .npy arrays that it refers to.

Nothing in it is a pickle, so loading one runs no code from it. Raise `VERSION` whenever a stored
model would be read or applied differently, and keep a model of each version in tests/fixtures.
"""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from corefadapt import __version__
from corefadapt.data.kinds import MODEL, check_replaceable
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.files import replacing

T = TypeVar("T")

# 2 added an adapted detector, and a second ranker for the mentions that it finds.
# 3 added stated guidelines, and the network's entity types.
# 4 added a network's marks for corpora, the types that count, and its encoder's edition.
VERSION = 4
_FORMAT = "corefadapt-model"
_INDEX = "model.json"
_ARRAY = "$array"
_REMEDY = "copy it again, or make another with `corefadapt train`"
# What zipfile, json, numpy and a resolver's from_state raise on content that is not as written.
_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, LookupError, TypeError,
    ValueError, AttributeError, MemoryError,
)  # fmt: skip


class UnknownContent(Exception):
    """An intact model names something that this version does not have."""


def write_state(state: dict[str, Any], path: str | os.PathLike[str]) -> None:
    """Write nested JSON values and numeric arrays. The same state gives the same bytes."""
    check_replaceable(path, MODEL)
    names: dict[bytes, str] = {}

    def set_aside(value: np.ndarray | np.generic) -> object:
        if isinstance(value, np.generic):
            return value.item()
        content = io.BytesIO()
        np.save(content, value, allow_pickle=False)
        # An adapted model's two rankers may share their large arrays, which are stored once.
        return {_ARRAY: names.setdefault(content.getvalue(), f"arrays/{len(names)}.npy")}

    index = {"format": _FORMAT, "version": VERSION, "written_by": __version__, "state": state}
    members = {json.dumps(index, default=set_aside).encode(): _INDEX, **names}
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for content, name in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def read_state(path: str | os.PathLike[str], restore: Callable[[dict[str, Any]], T]) -> T:
    """Pass a file's state to `restore`, refusing a truncated, foreign, newer or damaged file."""
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise CorefAdaptError(
            f"{path}: cannot read the model ({error.strerror}); check the path"
        ) from error
    try:
        return restore(_state_in(content))
    except UnknownContent as error:
        raise CorefAdaptError(
            f"{path}: the model uses {error}, which this corefadapt lacks; upgrade corefadapt"
        ) from error
    except CorefAdaptError as error:  # Such as a missing package, which is no damage.
        raise type(error)(f"{path}: {error}") from error
    except _SIGNS_OF_DAMAGE as error:
        raise CorefAdaptError(f"{path}: the model is truncated or damaged; {_REMEDY}") from error


def _state_in(content: bytes) -> dict[str, Any]:
    foreign = CorefAdaptError("not a corefadapt model; make one with `corefadapt train`")
    if not content.startswith(b"PK"):
        raise foreign
    with zipfile.ZipFile(io.BytesIO(content)) as archive:

        def with_arrays(value: dict[str, Any]) -> Any:
            if _ARRAY not in value:
                return value
            return np.load(io.BytesIO(archive.read(value[_ARRAY])), allow_pickle=False)

        index = json.loads(archive.read(_INDEX)) if _INDEX in archive.namelist() else None
        if not isinstance(index, dict) or index.get("format") != _FORMAT:
            raise foreign
        if index["version"] > VERSION:
            raise CorefAdaptError(
                f"the model has format version {index['version']}, which is newer than this "
                f"corefadapt reads ({VERSION}); upgrade corefadapt"
            )
        return json.loads(archive.read(_INDEX), object_hook=with_arrays)["state"]


def upgrade(state: dict[str, Any]) -> dict[str, Any]:
    """The state of an earlier version's file, with what it lacks set as that version behaved."""
    resolver, detector = state["resolver"], state["detector"]
    if state["method"] == "neural":
        resolver = {"entity_types": (), "reach": 600, "follows_speakers": False} | resolver
        unmarked = {"corpora": {"": resolver["keeps_singletons"]}, "like": "", "least_odds": -0.8}
        resolver = unmarked | {"counted_types": (), "is_multilingual": False} | resolver
    elif state["method"] in ("recommended", "ranker"):
        resolver = {"encoder": None} | resolver
    if detector:
        threshold = 0.4 if detector["keeps_singletons"] else 0.3
        detector = {"threshold": threshold, "earlier": None} | detector
    return {"linker": None, "guidelines": {}} | state | {"resolver": resolver, "detector": detector}
