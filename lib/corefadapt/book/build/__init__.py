"""Executing the notebooks, and rendering and publishing the book."""
