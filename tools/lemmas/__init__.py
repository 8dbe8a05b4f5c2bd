"""Rebuild `gensim_hanja/hanja/data/lemmas.npz`: `python -m tools.lemmas --help`."""
