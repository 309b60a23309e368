"""Relation names and their classes."""

SAME_UNIT = "same-unit"


def relation_class(relation: str) -> str:
    """The coarse class of a GUM relation: `causal-cause` is `causal`."""
    return relation if relation == SAME_UNIT else relation.partition("-")[0]
