"""Split each key into its stem and inflection, which can be done while the epochs run."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gensim_hanja.hanja.inflection import split_word
from gensim_hanja.hanja.notation import parse_inline
from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.vectors.vocabulary import Vocabulary

_MOST_INFLECTIONS = 1000  # The rarer ones share one number.
_WORDS_A_TURN = 50  # Then the threads that feed the loop may have the GIL.


class Splits(NamedTuple):
    """For each key, the numbers of its stem and of its inflection, the commonest first."""

    stems: NDArray[np.intp]
    inflections: NDArray[np.intp]


type Splitter = Callable[[Vocabulary], Splits]


def split_keys(vocabulary: Vocabulary, stop: Event | None = None) -> Splits:
    """Once `stop` is set, it gives only the keys that it has reached."""
    reader = vocabulary.extractor.reader or WordReader.default()
    glosses = vocabulary.extractor.glosses
    stems: dict[Any, int] = {}
    inflections: dict[str, int] = {}
    numbers = []
    for at, key in enumerate(map(str, vocabulary.keys)):
        if stop and at % _WORDS_A_TURN == 0:
            if stop.is_set():
                break
            time.sleep(0)
        plain, hanja = parse_inline(glosses.get(key, key))  # Each sense has a stem of its own.
        stem, inflection = split_word(plain, reader, vocabulary.index)
        numbers.append(stems.setdefault((stem, hanja) if hanja else stem, len(stems)))
        numbers.append(inflections.setdefault(inflection, len(inflections)))
    tails = np.array(numbers[1::2], np.intp)
    ranks = np.argsort(np.argsort(-np.bincount(tails), kind="stable"))
    return Splits(np.array(numbers[::2], np.intp), ranks.clip(max=_MOST_INFLECTIONS)[tails])


@contextmanager
def started_early(vocabulary: Vocabulary) -> Iterator[Splitter]:
    """A `split_keys` that has a head start, unless a callback changes the keys meanwhile."""
    keys, stop = list(vocabulary.keys), Event()
    with ThreadPoolExecutor(1) as pool:
        splitting = pool.submit(split_keys, vocabulary, stop)
        try:
            yield (
                lambda now: (
                    splitting.result()
                    if now is vocabulary and now.keys == keys
                    else split_keys(now)
                )
            )
        finally:
            stop.set()
