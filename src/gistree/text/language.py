"""Refuse a text that is plainly not in a model's language."""

from collections.abc import Collection


def check_language(text: str, languages: Collection[str]) -> None:
    """Raise InputError if `text` is plainly in none of `languages`, which are ISO 639-1 codes."""
