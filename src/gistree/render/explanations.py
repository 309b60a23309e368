"""Plain explanations of the 32 relations of GUM."""

EXPLANATIONS = {
    "adversative-antithesis": "The satellite is what the writer rejects in favour of the nucleus.",
    "adversative-concession": "The satellite admits a point against the nucleus, which holds even so.",
    "adversative-contrast": "The parts are set side by side to show how they differ.",
    "attribution-negative": "The satellite says that someone did not say, think or know the nucleus.",
    "attribution-positive": "The satellite says who said or thought the nucleus.",
    "causal-cause": "The satellite is what brought the nucleus about.",
    "causal-result": "The satellite is what came of the nucleus.",
    "context-background": "The satellite gives what a reader must know to understand the nucleus.",
    "context-circumstance": "The satellite says when, where or in what situation the nucleus happens.",
    "contingency-condition": "The nucleus holds only if, or unless, the satellite does.",
    "elaboration-additional": "The satellite adds detail to the nucleus as a whole.",
    "elaboration-attribute": "The satellite describes one person or thing named in the nucleus.",
    "evaluation-comment": "The satellite gives an opinion of the nucleus.",
    "explanation-evidence": "The satellite is a reason to believe the nucleus.",
    "explanation-justify": "The satellite says why the writer is right to say the nucleus.",
    "explanation-motivation": "The satellite gives the reader a reason to do what the nucleus asks.",
    "joint-disjunction": "The parts are options, of which one or another applies.",
    "joint-list": "The parts are items of the same kind, and none outranks the others.",
    "joint-other": "The parts stand together with no closer link, as when the subject changes.",
    "joint-sequence": "The parts happen one after another.",
    "mode-manner": "The satellite says in what way the nucleus happens.",
    "mode-means": "The satellite is the method by which the nucleus is achieved.",
    "organization-heading": "The satellite is a title or label for the nucleus.",
    "organization-phatic": "The satellite keeps the talk going but adds nothing, like a false start.",
    "organization-preparation": "The satellite announces or leads up to the nucleus.",
    "purpose-attribute": "The satellite says what one thing named in the nucleus is for.",
    "purpose-goal": "The satellite is the aim with which the nucleus is done.",
    "restatement-partial": "The satellite says part of the nucleus again.",
    "restatement-repetition": "The parts say the same thing, with equal weight.",
    "same-unit": "The parts are pieces of one clause, which another clause interrupts.",
    "topic-question": "The satellite asks a question, and the nucleus answers it.",
    "topic-solutionhood": "The satellite states a problem, and the nucleus solves it.",
}


def explain(relation: str | None, multinuclear: bool) -> str:
    """What a relation means. Of one from another inventory, or none, only the nuclearity is known."""
    general = "The parts have equal weight." if multinuclear else "The satellite supports the nucleus."
    return EXPLANATIONS.get(relation or "", general)
