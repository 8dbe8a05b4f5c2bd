"""Divide Wikipedia by article into training, development and test."""

import zlib
from collections.abc import Iterable, Iterator

from gensim_hanja.text.reading import read_lines
from tools.sources import Document, Sources
from tools.sources.held_out import letters

SPLITS = ("test", "dev")
_SHARES = 20  # One goes to each of `SPLITS`.
_OPENING = 24  # Letters that identify a paragraph.


def split_articles(sources: Sources) -> Iterator[tuple[str, Document]]:
    """Each article with "train" or one of `SPLITS`.

    The lexicon is counted on the paragraphs of DATA/wiki, so an article that shares one with that
    folder is never held out.
    """
    counted = {
        opening
        for path in sorted(sources.data.glob("wiki/*.xz"))
        for opening in _openings(read_lines(path))
    }
    for article in sources.documents("wiki"):
        share = zlib.crc32(article.title.encode()) % _SHARES
        is_held_out = share < len(SPLITS) and counted.isdisjoint(_openings(article.paragraphs))
        yield SPLITS[share] if is_held_out else "train", article


def _openings(paragraphs: Iterable[str]) -> Iterator[str]:
    found = (letters(paragraph[: 3 * _OPENING])[:_OPENING] for paragraph in paragraphs)
    return (opening for opening in found if len(opening) == _OPENING)
