"""Pictures of documents and summaries: for a terminal, as SVG and as HTML."""
