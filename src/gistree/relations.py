"""Relation names and their classes."""

SAME_UNIT = "same-unit"

GUM_MULTINUCLEAR = (
    "adversative-contrast",
    "joint-disjunction",
    "joint-list",
    "joint-other",
    "joint-sequence",
    "restatement-repetition",
    SAME_UNIT,
)
GUM_MONONUCLEAR = (
    "adversative-antithesis",
    "adversative-concession",
    "attribution-negative",
    "attribution-positive",
    "causal-cause",
    "causal-result",
    "context-background",
    "context-circumstance",
    "contingency-condition",
    "elaboration-additional",
    "elaboration-attribute",
    "evaluation-comment",
    "explanation-evidence",
    "explanation-justify",
    "explanation-motivation",
    "mode-manner",
    "mode-means",
    "organization-heading",
    "organization-phatic",
    "organization-preparation",
    "purpose-attribute",
    "purpose-goal",
    "restatement-partial",
    "topic-question",
    "topic-solutionhood",
)
_CLASSES = {name.partition("-")[0] for name in GUM_MULTINUCLEAR + GUM_MONONUCLEAR if name != SAME_UNIT}


def relation_class(relation: str) -> str:
    """The coarse class of a relation: `causal-cause` is `causal`.

    A name that starts with none of GUM's classes, such as `non-volitional-cause`, is its own class.
    """
    prefix = relation.partition("-")[0]
    return prefix if prefix in _CLASSES else relation
