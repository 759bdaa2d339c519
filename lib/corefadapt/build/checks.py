"""Refusing a bad request before any notebook is executed."""

from pathlib import Path

from nbformat import NotebookNode

from corefadapt import cluster
from corefadapt.annotate import ensure_syntax
from corefadapt.build.parameters import declared, distribute
from corefadapt.datasets import NAMED_CORPORA
from corefadapt.document import Corpus
from corefadapt.errors import CorefAdaptError, check_choice
from corefadapt.metrics import METRICS
from corefadapt.study.settings import FALLBACK_NOTICE, as_list, check_settings
from corefadapt.study.splits import require_sizes
from corefadapt.terminal import tell

Values = dict[str, object]

_CHOICES = {
    "metric": METRICS,
    "objective": METRICS,
    "objectives": METRICS,
    "mentions": ("gold", "detect"),
}
_LEAST = {"k": 1, "folds": 2, "target_documents": 0}


def _check_values(values: Values, corpus: Corpus) -> None:
    """Check the parameters that mean the same in every stage. A stage checks its others."""
    choices = _CHOICES | dict.fromkeys(("target", "targets"), tuple(corpus.domains))
    for name, given in values.items():
        for value in as_list(given):
            if name in choices:
                check_choice(name.removesuffix("s"), value, choices[name])
            elif name in _LEAST and isinstance(value, int) and value < _LEAST[name]:
                raise CorefAdaptError(f"{name} must be {_LEAST[name]} or more, not {value}")


def _check_sizes(stage: str, values: Values, corpus: Corpus) -> None:
    """Check the domains against the two protocols that cannot do without their documents."""
    domains, folds, labelled = (
        corpus.by_domain(),
        values.get("folds"),
        values.get("target_documents"),
    )
    if stage == "within_domain" and values.get("protocol") != "paper" and isinstance(folds, int):
        require_sizes(domains, folds, f"{folds}-fold cross-validation")
    if stage == "adaptation" and len(domains) > 1 and isinstance(labelled, int):
        targets = {name: domains[name] for name in as_list(values.get("targets")) or domains}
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
        _check_values(values[stage], settings.corpus)
        _check_sizes(stage, defaults | values[stage], settings.corpus)
    if scheduler:
        cluster.connect(scheduler).close()
    # Parsed and cached once here, or two stages side by side would both do it.
    ensure_syntax(settings.corpus)
    return values, settings.fallback
