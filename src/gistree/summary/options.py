"""The names that a summariser takes, apart from its heavy imports."""

METHODS = ("hscm", "lead", "bm25", "lexrank", "mmr", "reranker")
UNITS = ("sentence", "clause")
