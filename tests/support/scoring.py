"""The counts of a whole response, paired with its key as `score` pairs them."""

from corefadapt.metrics.alignment import compare_pairs
from corefadapt.metrics.pairing import pair_documents


def compare_corpora(key, response):
    return compare_pairs(pair_documents(key, response), "exact", False).sum(axis=0)
