"""Work that several tasks need, done once by whichever worker comes to it first."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from corefadapt.runtime import cache
from corefadapt.runtime.keys import digest
from corefadapt.runtime.state import NoState

T = TypeVar("T")

# A process remembers small entries, since a task may read thousands that the last one read too.
_LARGEST_REMEMBERED, _ROOM = 2_000_000, 160_000_000
# A user's fitted model cannot go to the disk. It counts as this much, so that twenty are kept.
_WITHOUT_STATE = _ROOM // 20


class Recent:
    """The values that were used last, as far as there is `room` in bytes."""

    def __init__(self, room: int) -> None:
        self._values: OrderedDict[object, tuple[Any, int]] = OrderedDict()
        self._room, self._size, self._lock = room, 0, Lock()

    def get(self, key: object) -> Any:
        with suppress(KeyError):
            self._values.move_to_end(key)
            return self._values[key][0]
        return cache.MISSING

    def put(self, key: object, value: Any, size: int) -> None:
        with self._lock:
            self._size += size - self._values.get(key, (None, 0))[1]
            self._values[key] = value, size
            while self._size > self._room:
                self._size -= self._values.popitem(last=False)[1][1]


_small, _stateless = Recent(_ROOM), Recent(_ROOM)


def shared(function: Callable[..., T], *arguments: Any) -> T:
    """`function(*arguments)`, from the cache of the machine that asks. Do not change it."""
    return shared_all(function, [arguments])[0]


def shared_all(
    function: Callable[..., T], calls: Sequence[tuple[Any, ...]], keys: Sequence[object] = ()
) -> list[T]:
    """`shared` for each call. One that another worker has begun is left until last.

    `keys` stand for the calls' arguments, where only a part of those matters. A string is quickest.
    """
    from filelock import FileLock, Timeout

    names = _names(function, keys or calls)
    results = list(map(_recall, names))
    for seconds_to_wait in (0, -1):
        for index in [i for i, result in enumerate(results) if result is cache.MISSING]:
            path = cache.entry_path(names[index][1:])
            with ExitStack() as held:
                try:
                    held.enter_context(FileLock(path.with_suffix(".lock"), seconds_to_wait))
                    held.callback(_remove, path.with_suffix(".lock"))
                except Timeout:
                    continue
                except OSError:
                    pass  # The cache cannot be written, which `store` reports.
                results[index] = _recall(names[index])
                if results[index] is cache.MISSING:
                    results[index] = function(*calls[index])
                    try:
                        cache.store(path, results[index])
                        _remember(names[index], results[index], path)
                    except NoState:
                        _stateless.put(names[index], results[index], _WITHOUT_STATE)
    return results


def reused(function: Callable[..., T], call: tuple[Any, ...], key: object) -> T:
    """What `shared_all` kept, or else a result that is not stored, lest it fill the disk."""
    value = _recall(*_names(function, [key]))
    return function(*call) if value is cache.MISSING else value


def _names(function: Callable[..., Any], keys: Sequence[object]) -> list[tuple[str, ...]]:
    common = str(cache.results_dir()), digest(function)
    return [(*common, key if isinstance(key, str) else digest(key)) for key in keys]


def _recall(name: tuple[str, ...]) -> Any:
    for recent in _small, _stateless:
        if (value := recent.get(name)) is not cache.MISSING:
            return value
    if (value := cache.load(path := cache.entry_path(name[1:]))) is not cache.MISSING:
        _remember(name, value, path)
    return value


def _remember(name: tuple[str, ...], value: Any, path: Path) -> None:
    with suppress(OSError):
        if (size := path.stat().st_size) <= _LARGEST_REMEMBERED:
            _small.put(name, value, size)


def _remove(lock: Path) -> None:
    with suppress(OSError):
        lock.unlink()
