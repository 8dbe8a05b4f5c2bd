"""Saving and loading, and the formats of gensim, Facebook and word2vec."""
