"""Coreference metrics as counts that add up across documents."""

from corefadapt.metrics.alignment import compare
from corefadapt.metrics.counts import COUNT_NAMES, count
from corefadapt.metrics.matching import MATCHES
from corefadapt.metrics.scores import METRIC_LABELS, METRICS, f1, score

__all__ = ["COUNT_NAMES", "MATCHES", "METRICS", "METRIC_LABELS", "compare", "count", "f1", "score"]
