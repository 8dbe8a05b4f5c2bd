"""Which words a reader never needs the Hanja of."""

import numpy as np

from gensim_hanja._core.script import HANJA_RUN
from gensim_hanja.hanja.lexicon import Entry
from tools.lexicon.readings import Readings

_BEGINNERS = "초급"
_PLAIN_PARTS_OF_SPEECH = {"부사", "감탄사", "대명사", "관형사"}


def everyday_flags(entries: list[Entry], readings: Readings) -> np.ndarray:
    """Flag beginners' words, common adverbs and the like, and hybrids that hold a single Hanja."""

    def is_everyday(word: str, reading: str) -> bool:
        is_hybrid = len("".join(HANJA_RUN.findall(reading))) == 1 < len(word)
        graded = (entry for entry in readings.headwords.get((word, reading), []) if entry.level)
        return is_hybrid or any(
            entry.level == _BEGINNERS or entry.part_of_speech in _PLAIN_PARTS_OF_SPEECH
            for entry in graded
        )

    return np.array([is_everyday(e.surface, e.reading.replace(" ", "")) for e in entries], np.uint8)
