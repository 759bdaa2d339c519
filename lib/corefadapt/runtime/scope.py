"""One call of `evaluate`. Within it, code and the files that it reads are taken not to change."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Tokens = dict[object, str]
_tokens = ContextVar[Tokens | None]("tokens", default=None)


@contextmanager
def opened(tokens: Tokens) -> Iterator[None]:
    """A worker passes the same `tokens` for each task of one call."""
    before = _tokens.set(tokens)
    try:
        yield
    finally:
        _tokens.reset(before)


def is_open() -> bool:
    """Whether this is a study, in which many models read the same documents."""
    return _tokens.get() is not None


def token(thing: object) -> str:
    """A key for what cannot be described. It holds within the scope, and never again."""
    tokens = _tokens.get()
    return uuid.uuid4().hex if tokens is None else tokens.setdefault(thing, uuid.uuid4().hex)
