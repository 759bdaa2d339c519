"""The mention ranker, its features and its ways to adapt."""
