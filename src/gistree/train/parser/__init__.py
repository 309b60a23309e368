"""The parser's networks, and how they learn."""
