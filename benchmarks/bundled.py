"""The bundled models' scores on the study's test sets, as they come and after a few labels.

Scores are CoNLL F1 on exact spans, from words alone, with singletons if the corpus marks them. Run
`python -m benchmarks.bundled [PART...]`; it prints JSON lines.
"""

import argparse
import json
import tempfile
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import pandas as pd

from corefadapt import CorefAdaptWarning, load_corpus, load_model
from corefadapt.book.chapter.shifts import Shifts
from corefadapt.lab import Continued, evaluate, own_split, results, shifts_of, start

ENGLISH = ("ontogum", "litbank", "craft", "mudoco", "tne")
LANGUAGES = ("narc", "democrat", "openboek")
DRAWS, FEW, MAIN = range(5), (300, 1000, 2000), 5000
# All that these corpora's guidelines let one state, besides what the scorer applies anyway.
TYPES = {"litbank": "person,place,organization"}


@cache
def _shifts(name: str) -> Shifts:
    with tempfile.TemporaryDirectory() as scratch:
        run = start("gum", "full", results_dir=scratch)
    return shifts_of(run, own_split(run.corpus).sources, [load_corpus(name)], 0.3, 500)


def _scores(runs: pd.DataFrame, by: str = "method") -> dict[str, dict[Any, float]]:
    return (100 * results.domain_scores(runs, "conll", [by]).iloc[:-1]).round(1).T.to_dict()


def _as_it_comes(model: Any, name: str, label: str) -> pd.DataFrame:
    return evaluate({label: model}, _shifts(name).spending([0], [0]))


def ready() -> dict[str, Any]:
    """Each English model with no labels. `english` is told which corpus to mark like."""
    english, source, parts = load_model("english"), load_model("english-gum"), []
    for name in "gum", *ENGLISH:
        methods = {"english": english.with_guidelines(like=name)}
        methods["english-gum, stated"] = source.with_guidelines(TYPES.get(name))
        parts.append(evaluate(methods, _shifts(name).spending([0], [0])))
    return _scores(pd.concat(parts))


def _adapted(model: str, names: Sequence[str], budgets: Sequence[int]) -> dict[str, Any]:
    tasks = [task for name in names for task in _shifts(name).spending(budgets, DRAWS)]
    return _scores(evaluate({model: Continued("neural", model)}, tasks), "target_words")


PARTS: dict[str, Callable[[], dict[str, Any]]] = {
    "ready": ready,
    "few_labels": lambda: _adapted("english-gum", ENGLISH, FEW),
    "more_labels": lambda: _adapted("english-gum", ENGLISH, [MAIN]),
    "multilingual": lambda: _scores(
        pd.concat(_as_it_comes(load_model("multilingual"), n, "0") for n in ("gum", *LANGUAGES))
    ),
    "multilingual_labels": lambda: _adapted("multilingual", LANGUAGES, [MAIN]),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.bundled", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; default: all")
    chosen = parser.parse_args().parts or list(PARTS)
    if not set(chosen) <= set(PARTS):
        parser.error(f"choose parts from: {', '.join(PARTS)}")
    warnings.simplefilter("ignore", CorefAdaptWarning)
    for part in chosen:
        print(json.dumps({part: PARTS[part]()}), flush=True)
