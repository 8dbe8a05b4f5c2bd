"""Rebuild the lexicon and the context model in gensim_hanja/hanja/data."""
