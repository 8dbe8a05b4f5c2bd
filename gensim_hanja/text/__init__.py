"""Normalisation, jamo and corpus reading."""
