"""Search a collection of texts, and find its near copies."""

from gensim_hanja.search.index import Duplicate, Hit, TextIndex

__all__ = ["Duplicate", "Hit", "TextIndex"]
