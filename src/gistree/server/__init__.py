"""The HTTP server and its front page. It needs the `serve` extra."""
