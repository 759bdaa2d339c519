"""Mention pairs: the papers' feature sets, one table of them, classifiers and decoders."""
