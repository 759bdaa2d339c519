"""Refusing a bad request before any notebook is executed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from corefadapt import cluster
from corefadapt.annotate import ensure_syntax
from corefadapt.build.parameters import declared, distribute
from corefadapt.datasets import NAMED_CORPORA
from corefadapt.document import Corpus
from corefadapt.errors import check_choice
from corefadapt.metrics import MATCHES, METRICS
from corefadapt.study.settings import FALLBACK_NOTICE, as_list, check_settings
from corefadapt.study.splits import check_count, require_sizes
from corefadapt.terminal import tell

Values = dict[str, Any]

_LEAST = {"k": 1, "budget": 1, "folds": 2, "fold_count": 2, "target_documents": 1}
_ENSEMBLE_OPTIONS = ("vector", "aggregate", "classifier")


def _choices(stage: str, name: str, corpus: Corpus) -> Sequence[str]:
    if name == "protocol":
        from corefadapt.study import adaptation, within_domain

        return (within_domain if stage == "within_domain" else adaptation).PROTOCOLS
    known = {"metric": METRICS, "mentions": ("gold", "detect"), "match": MATCHES}
    return {**known, "targets": corpus.domains}.get(name, ())


def _check_value(stage: str, name: str, value: Any, corpus: Corpus) -> None:
    """Check a parameter that several stages share. A stage checks its others as it starts.

    The learners take seconds to import, so only a parameter that concerns them does that.
    """
    if choices := _choices(stage, name, corpus):
        check_choice("target" if name == "targets" else name, value, choices)
    elif name in _LEAST and (name, value) != ("k", "auto"):
        check_count(name, value, _LEAST[name])
    elif name in ("objective", "objectives"):
        from corefadapt.ensemble.score_table import find_objective

        find_objective(value)
    elif name in _ENSEMBLE_OPTIONS:
        from corefadapt.ensemble.selection import Strategy
        from corefadapt.ensemble.validation import Training

        (Training if name == "classifier" else Strategy)(**{name: value})


def _check_sizes(values: Values, corpus: Corpus) -> None:
    """Check the domains against a stage's folds, and its targets against their budget."""
    domains, labelled = corpus.by_domain(), values.get("target_documents")
    if values.get("protocol") != "paper" and (
        folds := values.get("fold_count", values.get("folds"))
    ):
        require_sizes(domains, folds, f"{folds}-fold cross-validation")
    if "targets" in values and labelled:
        targets = {name: domains[name] for name in as_list(values["targets"]) or domains}
        require_sizes(targets, labelled + 1, f"labelling {labelled} target documents and testing")


def check_request(
    typed: dict[str, str], sources: dict[str, NotebookNode], scheduler: str
) -> tuple[dict[str, Values], str]:
    """Each stage's parameter values, and why sample stands in for GUM if it does."""
    corpus = typed.get("corpus", "")
    if corpus and corpus not in NAMED_CORPORA and Path(corpus).expanduser().exists():
        typed = typed | {"corpus": str(Path(corpus).expanduser().absolute())}
    values = distribute(typed, sources)
    settings = check_settings(
        corpus, typed.get("profile", "quick"), typed.get("domains"), typed.get("seeds")
    )
    if settings.fallback:
        tell(f"{FALLBACK_NOTICE}\n  {settings.fallback}")
    for stage, source in sources.items():
        defaults = {name: parameter.default for name, parameter in declared(source).items()}
        for name, given in values[stage].items():
            for value in given if isinstance(given, list) else [given]:
                _check_value(stage, name, value, settings.corpus)
        _check_sizes(defaults | values[stage], settings.corpus)
    if scheduler:
        cluster.connect(scheduler).close()
    # Parsed and cached once here, or two stages side by side would both do it.
    ensure_syntax(settings.corpus)
    return values, settings.fallback
