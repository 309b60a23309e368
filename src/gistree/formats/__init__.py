"""Tree formats."""
