"""Rebuild the spacing model: corpus, then train, then export."""
