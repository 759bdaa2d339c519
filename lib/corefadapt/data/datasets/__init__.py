"""Corpora by name: the bundled sample, and open corpora that are downloaded on first use."""

from corefadapt.data.datasets.download import CorpusUnavailable
from corefadapt.data.datasets.named import NAMED_CORPORA, iter_corpus, load_corpus
from corefadapt.data.datasets.summary import statistics

__all__ = ["NAMED_CORPORA", "CorpusUnavailable", "iter_corpus", "load_corpus", "statistics"]
