"""What the cache can hold: plain values, arrays, the library's records, and its models' states.

No object is pickled. In the tree that is written, a list is a tagged node and all else is literal.
"""

import marshal
from dataclasses import is_dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Any

import numpy as np

_PLAIN = {str, bytes, int, float, bool, type(None)}
_COLLECTIONS = {kind.__name__: kind for kind in (tuple, list, set, frozenset)}


class NoState(Exception):
    """A value holds something that only its own process can keep, such as a user's object."""


def pack(value: object) -> bytes:
    return marshal.dumps(_tree(value))


def unpack(packed: bytes | memoryview) -> Any:
    return _value(marshal.loads(packed))


def _tree(value: Any) -> Any:
    kind = type(value)
    if kind in _PLAIN or (kind is tuple and _PLAIN.issuperset(map(type, value))):
        return value
    if kind in _COLLECTIONS.values():
        return [kind.__name__, *map(_tree, value)]
    if kind is dict:
        return ["dict", _tree(tuple(value)), _tree(tuple(value.values()))]
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        order: Any = "F" if value.flags.fnc else "C"
        return ["array", value.dtype.str, value.shape, order, value.tobytes(order)]
    name = f"{kind.__module__}:{kind.__qualname__}"
    if name.startswith("corefadapt.") and not getattr(kind, "state_is_partial", False):
        if hasattr(kind, "from_state"):
            return ["model", name, _tree(value.to_state())]
        if isinstance(value, tuple):
            return ["row", name, *map(_tree, value)]
        if is_dataclass(value):
            return ["record", name, _tree(vars(value))]
    raise NoState(name)


def _value(node: Any) -> Any:
    if type(node) is not list:
        return node
    tag, *parts = [_value(part) if type(part) is list else part for part in node]
    if tag in _COLLECTIONS:
        return _COLLECTIONS[tag](parts)
    if tag == "dict":
        return dict(zip(*parts, strict=True))
    if tag == "array":
        dtype, shape, order, content = parts
        return np.frombuffer(content, dtype).reshape(shape, order=order).copy(order)[()]
    kind = _library_class(parts[0])
    if tag == "row":
        return kind._make(parts[1:])
    if tag == "model":
        return kind.from_state(parts[1])
    record = object.__new__(kind)
    vars(record).update(parts[1])
    return record


@cache
def _library_class(name: str) -> Any:
    return resolve_name(f"corefadapt.{name.removeprefix('corefadapt.')}")
