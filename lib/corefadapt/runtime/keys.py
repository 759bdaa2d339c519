"""Cache keys: a digest of a value's content, and of all the user's code that it can reach.

A function counts by its syntax tree, and by the values that its globals have now. One that has no
source, or whose file has been edited since it was imported, counts by its bytecode.
"""

import dis
import hashlib
import inspect
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property, partial
from importlib import import_module, util
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

from corefadapt.runtime.trees import function_digest

_INSTALLED = (
    *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")),
    *site.getsitepackages(),
    site.getusersitepackages(),
    str(Path(__file__).parents[1]),
)
# Python's own records, which differ between processes or fill up as a class is used.
_BOOKKEEPING = {
    "__builtins__", "__cached__", "__dataclass_fields__", "__dataclass_params__", "__dict__",
    "__doc__", "__file__", "__firstlineno__", "__loader__", "__path__", "__slotnames__", "__spec__",
    "__warningregistry__", "__weakref__", "_abc_impl",
}  # fmt: skip


def digest(value: object) -> str:
    """A digest of a value's content that is the same in every process."""
    return Reader(value).hasher.hexdigest()


@contextmanager
def sent_by_value(value: object) -> Iterator[None]:
    """Meanwhile, pickle the user's modules that a value draws on with their code.

    A worker that imported one itself could hold an older version than the key describes.
    """
    import cloudpickle

    names = Reader(value).modules - cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[name] for name in names if name in sys.modules]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


@cache
def _is_own(module: str) -> bool:
    """Whether a module is the user's, and not part of Python, corefadapt or a package."""
    spec = getattr(sys.modules.get(module), "__spec__", None)
    if spec is None or module == "__main__":
        return True
    return spec.has_location and not spec.origin.startswith(_INSTALLED)


@cache
def _release(module: str) -> object:
    """What tells one version of an installed module from another."""
    package = module.partition(".")[0]
    if package == "corefadapt":
        return None  # `code_version` covers it.
    files = (getattr(sys.modules.get(name), "__file__", None) or "" for name in (package, module))
    sources = [Path(file).read_bytes() for file in files if file.endswith(".py")]
    return digest((sources, str(getattr(sys.modules.get(package), "__version__", ""))))


def closed_over(function: FunctionType) -> dict[str, object]:
    """The variables of enclosing functions that a function reads."""
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # Not yet assigned.
            found[name] = cell.cell_contents
    return dict(sorted(found.items()))


def _referred_to(function: FunctionType) -> dict[str, object]:
    """The globals that a function reads, and the user's modules that it imports as it runs."""
    codes: list[CodeType] = [function.__code__]
    found: dict[str, object] = {}
    for code in codes:
        codes.extend(filter(inspect.iscode, code.co_consts))
        for step in dis.get_instructions(code):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in function.__globals__:
                found[step.argval] = function.__globals__[step.argval]
            elif step.opname == "IMPORT_NAME":
                with suppress(ImportError, ValueError):
                    name = step.argval.partition(".")[0]
                    spec = util.find_spec(name)
                    if not spec:  # A relative import.
                        name = f"{function.__globals__.get('__package__')}."
                        found[f".{step.argval}"] = import_module(f"{name}{step.argval}".rstrip("."))
                    elif not (spec.origin or "").startswith(_INSTALLED):
                        found[f".{step.argval}"] = import_module(step.argval)
    return dict(sorted(found.items()))


class Reader:
    """Reads a value into its `hasher`, and notes the user's `modules` that it meets."""

    def __init__(self, value: object) -> None:
        self.hasher, self.modules = hashlib.sha256(), set[str]()
        self._seen: dict[int, tuple[int, object]] = {}
        self.feed(value)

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
            self.feed(sorted(type(self)(item).hasher.hexdigest() for item in value))
        elif id(value) in self._seen:
            self.feed(self._seen[id(value)][0])
        else:
            self._seen[id(value)] = len(self._seen), value
            self.feed(self.parts(value))
            # Only code is read once. Equal data must give one key, whether or not it is shared.
            if not isinstance(value, type | FunctionType | ModuleType):
                self._seen.pop(id(value))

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
        if isinstance(value, type | FunctionType | ModuleType):
            return self._definition(value)
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, cached_property):
            return value.func
        if inspect.ismethod(value):
            return value.__func__, value.__self__
        if inspect.getattr_static(
            value, "__wrapped__", None
        ):  # A static or class method, or a memoised function.
            return value.__wrapped__
        try:
            reduced = value.__reduce_ex__(4)
        except TypeError:  # A lock or an open file has no content.
            return type(value)
        if isinstance(reduced, str):
            return reduced
        return [*reduced[:3], *(list(items or ()) for items in reduced[3:5])]

    def installed(self, value: Any, module: str, name: str) -> object:
        """What stands for a module, class or function that is not the user's."""
        # A function that was made on the fly is known only by what it closes over.
        made = isinstance(value, FunctionType) and "<" in name
        return _function(value) if made else (module, name, _release(module))

    def _definition(self, value: Any) -> object:
        module = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
        name = getattr(value, "__qualname__", module)
        if not _is_own(module):
            return self.installed(value, module, name)
        if module != "__main__":
            self.modules.add(module)
        if isinstance(value, FunctionType):
            return _function(value)
        members = sorted(item for item in vars(value).items() if item[0] not in _BOOKKEEPING)
        return name, getattr(value, "__bases__", ()), members


def _function(function: FunctionType) -> object:
    code = function_digest(function.__code__) or function.__code__
    own = function.__defaults__, function.__kwdefaults__, vars(function)
    return function.__qualname__, code, own, _referred_to(function), closed_over(function)
