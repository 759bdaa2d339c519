"""The store of published results: one stage's committed counts, found by method and task.

STAGE_keys.json.xz says which rows of STAGE_documents.csv.xz each key has. It also holds the few
results that are in no table. While a stage is being published, each new result is at once a file
in STAGE_pending/, so a long run can be committed in parts.
"""

import hashlib
import io
import json
import lzma
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corefadapt.errors import CorefAdaptError
from corefadapt.metrics import COUNT_NAMES
from corefadapt.runtime.arrays import FloatArray
from corefadapt.runtime.files import replacing
from corefadapt.study.tasks import Task, count_words
from corefadapt.study.versions import FAMILIES

# A method's `label` and `versions`, its task's `words`, and its outcome: the `seconds` it took,
# its `notes`, and its `results` or its `table`.
Entry = dict[str, Any]
_KEYS, _COUNTS = "keys.json.xz", "documents.csv.xz"
_FIELDS = {"label", "versions", "words", "seconds", "notes"}


class Job(NamedTuple):
    """One method on one task. `work` is what is done with the two, and `key` names all three."""

    work: Callable[..., list[Entry]]
    label: str
    method: Any
    task: Task
    key: str = ""
    families: frozenset[str] = frozenset()

    @property
    def words(self) -> int:
        return count_words((*self.task.sources, *self.task.labelled, *self.task.test))


class DamagedStore(CorefAdaptError):
    """The store's files cannot be read, or do not belong together."""


def raised(entry: Entry) -> set[str]:
    """The families whose versions have been raised since a result was stored. Any make it stale."""
    versions = entry["versions"].items()
    return {name for name, then in versions if name not in FAMILIES or then != FAMILIES[name][0]}


@dataclass
class Store:
    """What `folder` holds for a stage, and what this run has asked of it.

    With `publishing`, what is computed is added. With `refresh`, a stale result is a miss.
    `watch` is told of each batch of jobs that is missing, and again once they are done.
    `verify` is given every batch, before it is looked up.
    """

    folder: Path
    stage: str
    publishing: bool = False
    refresh: bool = False
    watch: Callable[[Sequence[Job]], None] = lambda missing: None
    verify: Callable[[Sequence[Job]], None] = lambda asked: None
    reused: dict[str, Job] = field(default_factory=dict)
    computed: dict[str, Job] = field(default_factory=dict)

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """Every stored result by its key, with its counts in place."""
        entries, table = self.check()
        with self._refusing_damage(self._path(_KEYS)):
            counts = _counts_in(table)
            for entry in entries.values():
                _fill(entry, counts)
        return entries

    def check(self) -> tuple[dict[str, Entry], bytes | None]:
        """The keys and the table as they are written, unless they do not belong together."""
        keys, counts, entries, table = self._path(_KEYS), self._path(_COUNTS), {}, None
        if keys.exists() or counts.exists():
            with self._refusing_damage(keys):
                index = json.loads(lzma.decompress(keys.read_bytes()))
                entries, checksum = dict(index["entries"]), index["checksum"]
            with self._refusing_damage(counts):
                table = lzma.decompress(counts.read_bytes()) if checksum else None
                if _checksum(table) != checksum:
                    raise ValueError(f"it is not the table that {keys.name} describes")
        for path in sorted(self._path("pending").glob("*.json")):
            with self._refusing_damage(path):
                entries[path.stem] = json.loads(path.read_bytes())
        return entries, table

    def find(self, job: Job) -> Entry | None:
        entry = self.entries.get(job.key)
        if entry is None or (self.refresh and raised(entry)):
            return None
        if job.key not in self.computed:
            self.reused[job.key] = job
        return entry

    def add(self, job: Job, outcome: Entry) -> None:
        """Note that a job was computed and, if the stage is being published, keep its outcome."""
        self.computed[job.key] = job
        if self.publishing:
            versions = {name: FAMILIES[name].version for name in sorted(job.families)}
            about = {"label": job.label, "versions": versions, "words": job.words}
            self.entries[job.key] = entry = about | outcome
            with replacing(self._path("pending") / f"{job.key}.json") as scratch:
                scratch.write_bytes(_json(entry))

    def seconds_for(self, jobs: Iterable[Job]) -> float | None:
        """What these jobs may take, going by stored ones of the same families. None if none is."""
        seconds = Counter[frozenset[str]]()
        words: dict[frozenset[str], dict[str, int]] = defaultdict(dict)
        # Methods of one family share their training on a task, so its words are counted once.
        for key, entry in self.entries.items():
            seconds[own := frozenset(entry["versions"])] += entry["seconds"]
            words[own][key.partition("-")[2]] = entry["words"]
        asked = {(job.families, job.key.partition("-")[2]): job.words for job in jobs}
        known = [
            size * seconds[own] / sum(words[own].values())
            for (own, _), size in asked.items()
            if own in words and own != {"scoring"}
        ]
        return sum(known) if known else None

    def rewrite(self, keys: Iterable[str], table: bytes | None) -> None:
        """Make `table` the stage's committed counts, and keep only the results with these keys."""
        counts, starts = _counts_in(table), defaultdict(list)
        for row, values in enumerate(rounded := counts.round(6)):
            starts[values.tobytes()].append(row)

        def place(own: FloatArray) -> int | FloatArray:
            """The row at which these counts begin in the table, or else they themselves."""
            rows = starts[own[0].round(6).tobytes()]
            same = (r for r in rows if np.array_equal(rounded[r : r + len(own)], own.round(6)))
            return next(same, own)

        entries = {key: dict(self.entries[key]) for key in sorted(keys)}
        for entry in (entry for entry in entries.values() if "results" in entry):
            entry["results"] = [(*about, place(own)) for *about, own in entry["results"]]
        index = {"checksum": _checksum(table), "entries": entries}
        files = {_COUNTS: table, _KEYS: _json(index) if entries or table else None}
        for name, content in files.items():
            path = self._path(name)
            if content is None:
                path.unlink(missing_ok=True)
            elif not path.is_file() or lzma.decompress(path.read_bytes()) != content:
                with replacing(path) as scratch:
                    scratch.write_bytes(lzma.compress(content))
        shutil.rmtree(self._path("pending"), ignore_errors=True)

    def _path(self, ending: str) -> Path:
        return self.folder / f"{self.stage}_{ending}"

    @contextmanager
    def _refusing_damage(self, path: Path) -> Iterator[None]:
        try:
            yield
        except (OSError, lzma.LZMAError, ValueError, LookupError, TypeError) as error:
            raise DamagedStore(
                f"{path}: the published results of {self.stage} are damaged "
                f"({getattr(error, 'strerror', None) or error}); restore data/results with git, "
                "install corefadapt again, or compute them with the full profile"
            ) from error


# The store that `evaluate` reads. A chapter opens it under the published profile.
current: Store | None = None


def _fill(entry: Entry, counts: FloatArray) -> None:
    """Put each result's counts in place of their first row's number."""
    if not (entry.keys() >= _FIELDS and entry.keys() & {"results", "table"}):
        raise ValueError("a result lacks some of its parts")
    for result in entry.get("results", ()):
        _, positions, own = result
        found = counts[own : own + len(positions)] if isinstance(own, int) else np.array(own)
        result[2] = found.reshape(len(positions), len(COUNT_NAMES))


def _counts_in(table: bytes | None) -> FloatArray:
    if table is None:
        return np.zeros((0, len(COUNT_NAMES)))
    names = list(COUNT_NAMES)
    return np.ascontiguousarray(pd.read_csv(io.BytesIO(table), usecols=names)[names], float)


def _checksum(table: bytes | None) -> str:
    return hashlib.sha256(table).hexdigest() if table else ""


def _json(value: object) -> bytes:
    return json.dumps(value, default=lambda array: array.tolist(), separators=(",", ":")).encode()
