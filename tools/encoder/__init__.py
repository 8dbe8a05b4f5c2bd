"""Rebuild the sentence encoder: `python -m tools.encoder REPOSITORIES DATA CACHE`."""
