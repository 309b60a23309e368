"""Loaders for annotated corpora."""
