"""The one reader of the training sources, which lets no test sentence through.

`python -m tools.sources REPOSITORIES DATA CACHE` writes each genre to `CACHE/text/GENRE.txt`.
"""

from tools.sources.dictionary import Headword, read_dictionary
from tools.sources.held_out import HeldOut
from tools.sources.library import GENRES, Sources, add_source_arguments
from tools.sources.prose import Document

__all__ = [
    "GENRES",
    "Document",
    "Headword",
    "HeldOut",
    "Sources",
    "add_source_arguments",
    "read_dictionary",
]
