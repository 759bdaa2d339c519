"""The interface for experiments, from which the chapters import. The API page describes it.

Editors and mypy follow the imports below. At run time each is carried out on first use, so that a
notebook loads only the methods that it runs.
"""

import ast
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from corefadapt import metrics
    from corefadapt.book.chapter import record
    from corefadapt.book.chapter.run import start
    from corefadapt.book.chapter.shifts import (
        own_split,
        resolvers_of,
        shifts_of,
        without_singletons,
    )
    from corefadapt.data.annotate import ensure_syntax
    from corefadapt.data.annotate.deferred import syntax_origins
    from corefadapt.data.datasets import statistics
    from corefadapt.data.datasets.sample import sample_vectors
    from corefadapt.data.formats.inline import parse
    from corefadapt.data.guidelines import marks_singletons
    from corefadapt.metrics.significance import holm
    from corefadapt.report import (
        comparisons,
        headline,
        interactive,
        label_curves,
        papers,
        plots,
        theme,
    )
    from corefadapt.report.chains import chain_view
    from corefadapt.report.display import escape, say, show, table
    from corefadapt.resolvers.fitting import SourceOnly, TargetOnly, shuffled
    from corefadapt.resolvers.mentions.attributes import describe
    from corefadapt.resolvers.mentions.categories import Determiner, Kind, Role, SemanticClass
    from corefadapt.resolvers.mentions.finder import AdaptedDetector, PooledDetector
    from corefadapt.resolvers.pairs.feature import Feature
    from corefadapt.resolvers.pairs.rahman_ng import RAHMAN_NG
    from corefadapt.resolvers.pairs.resolver import HeadMatch, MentionPair, Singletons, pairs_of
    from corefadapt.resolvers.pairs.table import column_names, soon_pairs, training_set
    from corefadapt.resolvers.ranker.recommended import Recommended
    from corefadapt.resolvers.ranker.shared import LightRanker, SharedRanker
    from corefadapt.resolvers.uryupina2012 import indicators
    from corefadapt.resolvers.uryupina2012.domain_models import DomainModels
    from corefadapt.resolvers.uryupina2012.draws import Draws, capped
    from corefadapt.resolvers.uryupina2012.tree import fit_tree
    from corefadapt.resolvers.yang2012.adaptive import AdaptiveEnsemble
    from corefadapt.resolvers.yang2012.classifiers import (
        Training,
        expand,
        find_centroids,
        train_ensemble,
    )
    from corefadapt.resolvers.yang2012.combining import bagging, best_ranked, greedy_committee
    from corefadapt.resolvers.yang2012.distances import feature_weights, spread
    from corefadapt.resolvers.yang2012.objectives import nearest_metric, objective_name
    from corefadapt.resolvers.yang2012.pool import Pool
    from corefadapt.resolvers.yang2012.selection import IMPROVED, Evidence, Strategy, fit_selector
    from corefadapt.resolvers.yang2012.tuned import TunedMentionPair
    from corefadapt.study import claims, links, results, two_by_two, uryupina_claims, yang_claims
    from corefadapt.study.controls import ensemble_controls
    from corefadapt.study.entity_types import only_types
    from corefadapt.study.evaluation import Oracle, evaluate, measure, with_found_mentions
    from corefadapt.study.models import Continued, combined, with_lower_threshold
    from corefadapt.study.results import contrast
    from corefadapt.study.store import compare_results, read_results
    from corefadapt.study.tasks import (
        Task,
        count_words,
        cross_validation,
        first_words,
        fixed_split,
        learning_curve,
        leave_one_domain_out,
        transfer,
    )
    from corefadapt.study.transfer import distance_correlation
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(__import__(_homes()[name], fromlist=[name]), name)


__all__ = [
    "IMPROVED", "RAHMAN_NG", "AdaptedDetector", "AdaptiveEnsemble", "Continued", "Determiner",
    "DomainModels", "Draws", "Evidence", "Feature", "HeadMatch", "Kind", "LightRanker",
    "MentionPair", "Oracle", "Pool", "PooledDetector", "Recommended", "Role", "SemanticClass",
    "SharedRanker", "Singletons", "SourceOnly", "Strategy", "TargetOnly", "Task", "Training",
    "TunedMentionPair", "bagging", "best_ranked", "capped", "chain_view", "claims", "column_names",
    "combined", "compare_results", "comparisons", "contrast", "count_words", "cross_validation",
    "describe", "distance_correlation", "ensemble_controls", "ensure_syntax", "escape", "evaluate",
    "expand", "feature_weights", "find_centroids", "first_words", "fit_selector", "fit_tree",
    "fixed_split", "greedy_committee", "headline", "holm", "indicators", "interactive",
    "label_curves", "learning_curve", "leave_one_domain_out", "links", "marks_singletons",
    "measure", "metrics", "nearest_metric", "objective_name", "only_types", "own_split", "pairs_of",
    "papers", "parse", "plots", "read_results", "record", "resolvers_of", "results",
    "sample_vectors", "say", "shifts_of", "show", "shuffled", "soon_pairs", "spread", "start",
    "statistics", "syntax_origins", "table", "theme", "train_ensemble", "training_set", "transfer",
    "two_by_two",
    "uryupina_claims", "with_found_mentions", "with_lower_threshold",
    "without_singletons", "yang_claims",
]  # fmt: skip


@cache
def _homes() -> dict[str, str]:
    nodes = ast.walk(ast.parse(Path(__file__).read_bytes()))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    return {alias.name: node.module or "" for node in imports for alias in node.names}


def __dir__() -> list[str]:
    return __all__
