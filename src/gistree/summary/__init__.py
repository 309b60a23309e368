"""Extractive summaries: score the sentences of a text, then choose sentences or clauses within a budget."""
