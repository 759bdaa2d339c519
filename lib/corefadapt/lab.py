"""The interface for experiments, from which the chapters import. The API page describes it.

Each name is imported on first use, so that a notebook loads only the methods that it runs.
"""

from importlib import import_module

_HOMES = {
    "build.run": "start syntax_origins",
    "annotate": "ensure_syntax",
    "build.shifts": "own_split resolvers_of shifts_of without_singletons",
    "build": "record",
    "datasets": "statistics",
    "ensemble.adaptive": "AdaptiveEnsemble",
    "ensemble.classifiers": "Training expand find_centroids train_ensemble",
    "ensemble.combining": "bagging best_ranked greedy_committee",
    "ensemble.distances": "feature_weights spread",
    "ensemble.objectives": "nearest_metric objective_name",
    "ensemble.pool": "Pool",
    "ensemble.selection": "IMPROVED Evidence Strategy fit_selector",
    "ensemble.tuned": "TunedMentionPair",
    "fitting": "SourceOnly TargetOnly shuffled",
    "formats.inline": "parse",
    "mentions": "indicators",
    "mentions.attributes": "describe",
    "mentions.categories": "Determiner Kind Role SemanticClass",
    "guidelines": "marks_singletons",
    "mentions.finder": "PooledDetector",
    "metrics.significance": "holm",
    "pairs.domain_models": "DomainModels",
    "pairs.draws": "Draws capped",
    "pairs.feature": "Feature",
    "pairs.rahman_ng": "RAHMAN_NG",
    "pairs.resolver": "HeadMatch MentionPair Singletons pairs_of",
    "pairs.table": "column_names soon_pairs training_set",
    "pairs.tree": "fit_tree",
    "ranker.recommended": "Recommended",
    "ranker.shared": "LightRanker SharedRanker",
    "report": "comparisons headline interactive papers plots theme",
    "report.chains": "chain_view",
    "report.display": "escape say show table",
    "study": "claims links results uryupina_claims yang_claims",
    "study.controls": "ensemble_controls",
    "study.entity_types": "only_types",
    "study.evaluation": "Oracle evaluate",
    "study.models": "Continued combined",
    "study.results": "contrast",
    "study.store": "compare_results read_results",
    "study.tasks": "Task cross_validation fixed_split learning_curve leave_one_domain_out transfer",
    "study.transfer": "distance_correlation",
    "": "metrics",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> object:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = import_module(f"corefadapt.{_HOME_OF[name]}".rstrip("."))
    return getattr(home, name, None) or import_module(f"{home.__name__}.{name}")


def __dir__() -> list[str]:
    return __all__
