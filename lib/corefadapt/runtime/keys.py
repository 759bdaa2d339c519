"""Cache keys: a digest of a value's content.

A function of the book's notebooks counts by its syntax tree, and by the values that its globals
have now. A reader's code may import any module or read any file, so it has no lasting key, unless
a `version` attribute vouches for it.
"""

import dis
import hashlib
import inspect
import sys
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

from corefadapt.runtime import scope
from corefadapt.runtime.resources import book_root
from corefadapt.runtime.trees import function_digest, is_defined_in

# The cache's version covers these.
_KNOWN = {"corefadapt", "numpy", "scipy", "pandas", "sklearn", "lightgbm", *sys.stdlib_module_names}
_DEFINITIONS = (type, FunctionType, ModuleType)
_reading = ContextVar["Reader | None"]("reading", default=None)


def digest(value: object) -> str:
    """A digest of a value's content that is the same in every process."""
    return Reader(value).hasher.hexdigest()


def _module_of(value: Any) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    return (value if isinstance(value, _DEFINITIONS) else type(value)).__module__ or ""


def is_known(value: object) -> bool:
    """Whether a module, a definition or an object's class is Python's or the libraries'."""
    # `functools.wraps` lends a function another's module, but not its globals.
    home = value.__globals__.get("__name__") if isinstance(value, FunctionType) else None
    return all(name.partition(".")[0] in _KNOWN for name in (_module_of(value), home or "builtins"))


def closed_over(function: FunctionType) -> dict[str, object]:
    """The variables of enclosing functions that a function reads."""
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # Not yet assigned.
            found[name] = cell.cell_contents
    return dict(sorted(found.items()))


def _globals_read(function: FunctionType) -> dict[str, object]:
    codes: list[CodeType] = [function.__code__]
    found: dict[str, object] = {}
    for code in codes:
        codes.extend(filter(inspect.iscode, code.co_consts))
        for step in dis.get_instructions(code):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in function.__globals__:
                found[step.argval] = function.__globals__[step.argval]
    return dict(sorted(found.items()))


class Reader:
    """Reads a value into its `hasher`.

    It notes whether it met `readers_code`, and whether the digest is `lasting` all the same.
    """

    def __init__(self, value: object) -> None:
        self.hasher, self.readers_code, self.lasting = hashlib.sha256(), False, True
        self._seen: dict[tuple[int, bool], tuple[int, object]] = {}
        self._vouched = False
        outer, before = _reading.get(), _reading.set(self)
        try:
            self.feed(value)
        finally:
            _reading.reset(before)
        if outer:  # This digest is a part of another, as an object's `fingerprint` is.
            outer.readers_code |= self.readers_code
            outer.lasting &= self.lasting

    def feed(self, value: Any) -> None:
        if isinstance(value, np.generic):
            value = value.item()
        kind, update = type(value), self.hasher.update
        update(f"<{kind.__qualname__}>".encode())
        if value is None or kind in (str, int, float, bool, range):
            update(ascii(value).encode())
        elif kind is bytes:
            update(hashlib.sha256(value).digest())
        elif kind.__module__.startswith("corefadapt.") and (summary := self.summary(value)):
            update(summary.encode())
        elif kind is np.ndarray:
            content = value.tolist() if value.dtype.hasobject else value.tobytes()
            self.feed((value.dtype.str, value.shape, content))
        elif kind in (list, tuple):
            update(str(len(value)).encode())
            for item in value:
                self.feed(item)
        elif kind in (set, frozenset):
            self.feed(sorted(value, key=lambda item: type(self)(item).hasher.digest()))
        elif (identity := (id(value), self._vouched)) in self._seen:
            self.feed(self._seen[identity][0])
        else:
            self._seen[identity] = len(self._seen), value
            self._feed_parts(value)
            # Only code is read once. Equal data must give one key, whether or not it is shared.
            if not isinstance(value, _DEFINITIONS):
                self._seen.pop(identity)

    def _feed_parts(self, value: Any) -> None:
        before = self._vouched
        if not (before or is_known(value) or getattr(value, "version", None) is None):
            self._vouched = True  # For the object, and for all that it holds.
            self.feed(value.version)
        self.feed(self.parts(value))
        self._vouched = before

    def summary(self, value: Any) -> str:
        """What stands for one of the library's objects, if anything."""
        return getattr(value, "fingerprint", "")

    def parts(self, value: Any) -> object:
        """What a value that is not plain consists of."""
        if type(value) in (dict, MappingProxyType):
            return list(value.items())
        if isinstance(value, CodeType):
            return value.co_code, value.co_names, value.co_consts, value.co_exceptiontable
        if type(value) is partial:
            return value.func, value.args, value.keywords
        if isinstance(value, _DEFINITIONS):
            return self._definition(value)
        if inspect.ismethod(value):
            return value.__func__, value.__self__
        try:
            reduced = value.__reduce_ex__(4)
        except TypeError:  # A lock or an open file has no content.
            return type(value)
        if isinstance(reduced, str):  # Pickled by its name, as a memoised function is.
            return reduced, getattr(value, "__wrapped__", None)
        return [*reduced[:3], *(list(items or ()) for items in reduced[3:5])]

    def known(self, value: Any, module: str, name: str) -> object:
        """What stands for a module, class or function of Python's or of the libraries'."""
        # A function that was made on the fly has no name of its own.
        return module, name, _compiled(value) if "<" in name else None

    def _definition(self, value: Any) -> object:
        module = _module_of(value)
        name = getattr(value, "__qualname__", module)
        if is_known(value):
            return self.known(value, module, name)
        if module == "__main__" and isinstance(value, FunctionType):
            tree = function_digest(value.__code__)
            if is_defined_in(book_root() / "notebooks", value.__code__.co_name, tree):
                own = value.__defaults__, value.__kwdefaults__, vars(value)
                return name, tree, own, _globals_read(value), closed_over(value)
        self.readers_code = True
        if self._vouched:
            return module, name, _compiled(value)
        self.lasting = False
        return scope.token(value)


def _compiled(value: object) -> object:
    if isinstance(value, FunctionType):
        return value.__code__, value.__defaults__, value.__kwdefaults__, closed_over(value)
    return None
