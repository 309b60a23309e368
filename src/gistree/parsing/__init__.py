"""Segmenting and parsing: features, decoders in plain NumPy, and the pipeline that joins them."""
