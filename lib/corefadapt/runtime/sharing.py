"""Work that several tasks need, done once by whichever worker comes to it first."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from threading import Lock
from typing import Any, TypeVar

from corefadapt.runtime import cache
from corefadapt.runtime.keys import digest

T = TypeVar("T")
Name = tuple[str, ...]

# A process remembers small entries, since a task may read thousands that the last one read too.
_LARGEST_REMEMBERED, _ROOM = 2_000_000, 160_000_000
_MOST_IN_MEMORY_ALONE = 20


class Recent:
    """The values that were used last, as far as there is `room` for their sizes."""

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


_small, _unstored = Recent(_ROOM), Recent(_MOST_IN_MEMORY_ALONE)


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
            name, path = names[index], cache.entry_path(names[index][1:])
            lock = cache.results_dir() / f"{path[1]}.lock"
            with ExitStack() as held:
                try:
                    held.enter_context(FileLock(lock, seconds_to_wait))
                    held.callback(lock.unlink, missing_ok=True)
                except Timeout:
                    continue
                except OSError:
                    pass  # The cache cannot be written, which `store` reports.
                results[index] = _recall(name)
                if results[index] is cache.MISSING:
                    results[index] = function(*calls[index])
                    _remember(name, results[index], cache.store(path, results[index]))
    return results


def reused(function: Callable[..., T], call: tuple[Any, ...], key: object) -> T:
    """What `shared_all` kept, or else a result that is not stored, lest it fill the disk."""
    value = _recall(*_names(function, [key]))
    return function(*call) if value is cache.MISSING else value


def remembered(function: Callable[..., T], *arguments: Any) -> T:
    """`shared`, within this process: for a value that is no use on the disk."""
    (name,) = _names(function, [arguments])
    if (value := _unstored.get(name)) is cache.MISSING:
        _unstored.put(name, value := function(*arguments), 1)
    return value


def _names(function: Callable[..., Any], keys: Sequence[object]) -> list[Name]:
    common = str(cache.results_dir()), cache.current_version(), digest(function)
    return [(*common, key if isinstance(key, str) else digest(key)) for key in keys]


def _recall(name: Name) -> Any:
    if (value := _small.get(name)) is cache.MISSING:
        value, size = cache.load_sized(cache.entry_path(name[1:]))
        _remember(name, value, size)
    return value


def _remember(name: Name, value: Any, size: int) -> None:
    if 0 < size <= _LARGEST_REMEMBERED:
        _small.put(name, value, size)
