"""Builds the word vectors that ship with the package."""
