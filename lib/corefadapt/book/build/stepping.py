"""Running a notebook's code in this process, unseen, to get at its methods and tasks."""

import ast
import io
import warnings
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from corefadapt.book.chapter.parameters import source_of
from corefadapt.book.chapter.run import Run
from corefadapt.errors import CorefAdaptWarning
from corefadapt.study import published


def step_through(root: Path, stage: str, parameters: Mapping[str, object]) -> Iterator[Run]:
    """Run one statement after another, and from `start` on yield the notebook's run after each."""
    names: dict[str, Any] = {"__name__": "__main__"}
    path = str(root / "notebooks" / f"{stage}.py")
    for statement in ast.parse(source_of(root, stage)).body:
        run = names.get("run")
        # Another notebook may have been stepped meanwhile.
        published.current = run.account.store if run and run.account else None
        # The parameters cell comes first, so it is all that runs before `start`.
        names |= {"show": _unseen, "table": _unseen} if run else parameters
        with redirect_stdout(io.StringIO()), warnings.catch_warnings():
            warnings.simplefilter("ignore", CorefAdaptWarning)
            exec(compile(ast.Module([statement], []), path, "exec"), names)
        published.current = None
        if "run" in names:
            yield names["run"]


def _unseen(*_: object, **__: object) -> None:
    pass
