"""Messages for the user, on standard error."""

import sys


def say(message: str) -> None:
    """Print one line. Messages quote users' text, so control characters are made harmless."""
    from gistree.render.text import printable

    print(f"gistree: {printable(message)}", file=sys.stderr, flush=True)
