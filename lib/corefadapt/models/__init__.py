"""Pair classifiers, decoders and the mention ranker."""
