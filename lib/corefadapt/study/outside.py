"""Tasks for a system that runs elsewhere, and its predictions as a method."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from corefadapt.data import formats
from corefadapt.data.document import Document, Text
from corefadapt.data.formats.detection import is_stray
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.files import sha256
from corefadapt.study.keys import describe
from corefadapt.study.tasks import Task

# A system that learns nothing from a task may answer all of them in one file of this name.
_EVERY_TASK = "all"


def _plain(document: Document) -> Document:
    """The document as it is exported: its words, sentences, speakers, spans, chains and types."""
    text = Text(document.text.words, document.text.sentence_starts, document.text.speakers)
    marked = document.mentions, document.labels
    return Document(document.name, document.domain, text, *marked, types=document.types)


def _blanks(task: Task) -> list[Document]:
    return [_plain(d.with_mentions(() if task.detector else d.mentions)) for d in task.test]


def task_name(task: Task) -> str:
    """The name of a task's files. It changes with anything that the system is given."""
    given = task.sources, task.labelled, _blanks(task), task.seed
    target = "pooled" if ", " in task.target else re.sub(r"\W+", "_", task.target, flags=re.ASCII)
    return f"{target[:40]}-seed{task.seed}-{describe(given)[0][:8]}"


def export(tasks: Iterable[Task], folder: Path) -> None:
    """Write each task's documents, and tasks.csv, which lists them."""
    rows = {}
    for task in tasks:
        name = task_name(task)
        rows[name] = {"corpus": task.conditions.get("corpus", ""), "target": task.target}
        rows[name] |= {"seed": task.seed, "mentions": "detect" if task.detector else "gold"}
        rows[name] |= {"types": ",".join(task.types)}
        rows[name] |= {"singletons": "drop" if task.drop_singletons else "keep"}
        for part, documents, stem in (
            ("sources", task.sources, describe(task.sources)[0][:8]),  # Many tasks share theirs.
            ("labelled", task.labelled, name),
            ("test", _blanks(task), name),
        ):
            rows[name][part] = file = f"{part}/{stem}.jsonl" if documents else ""
            if file and not (folder / file).exists():
                formats.write(map(_plain, documents), folder / file)
    pd.DataFrame.from_dict(rows, orient="index").to_csv(folder / "tasks.csv", index_label="task")


@dataclass(frozen=True)
class Predictions:
    """A method that reads its answers from a folder: a file for each task, named after it."""

    folder: Path
    checksums: tuple[tuple[str, str | None], ...]

    @classmethod
    def of(cls, folder: Path) -> "Predictions":
        files = [path for path in sorted(folder.iterdir()) if path.is_file() and not is_stray(path)]
        return cls(folder, tuple((path.name, sha256(path)) for path in files))

    def __call__(self, task: Task) -> Iterator[tuple[dict[str, Any], Document, list[Document]]]:
        name = task_name(task)
        own = self._file(name)
        if not (file := own or self._file(_EVERY_TASK)):
            raise CorefAdaptError(
                f"{self.folder / name}.jsonl is missing, with the predictions for "
                f"{task.test[0].name} and {len(task.test) - 1} more; write one for each test file "
                "of `corefadapt tasks`, run with this stage, profile, corpus and parameters"
            )
        path, tested = self.folder / file[0], {document.name for document in task.test}
        answers = _read(path, file[1])
        if own and (others := sorted(answers.keys() - tested)):
            raise CorefAdaptError(f"{path}: {others[0]} is not a test document of this task")
        for blank in task.test:
            yield {}, _checked(answers.get(blank.name), blank, task, path), [blank]

    def _file(self, stem: str) -> tuple[str, str | None] | None:
        files = [own for own in self.checksums if own[0].startswith(f"{stem}.")]
        if len(files) > 1:
            names = " and ".join(name for name, _ in files)
            raise CorefAdaptError(f"{self.folder}: {names} answer the same task; keep one")
        return files[0] if files else None


@lru_cache(maxsize=1)
def _read(path: Path, checksum: str | None) -> dict[str, Document]:
    return {document.name: document for document in formats.iter_documents(path, None)}


def _checked(answer: Document | None, blank: Document, task: Task, path: Path) -> Document:
    if answer is None:
        raise CorefAdaptError(f"{path}: the document {blank.name} is missing; predict it too")
    if answer.text.words != blank.text.words:
        raise CorefAdaptError(
            f"{path}: the words of {blank.name} are not those of the task; keep them as exported"
        )
    if task.detector:
        return answer
    chains = dict(zip(answer.mentions, answer.labels, strict=True))
    if others := sorted(chains.keys() - set(blank.mentions)):
        raise CorefAdaptError(
            f"{path}: in {blank.name}, [{others[0].start}, {others[0].end - 1}] is not one of the "
            "given mentions; this task has gold mentions, so link those and no others"
        )
    # Many systems leave out a mention that they link to nothing.
    return blank.with_labels(chains.get(m, m) for m in blank.mentions)
