"""Plain text and Markdown, cut into blocks, words and windows. No models here."""
