"""Collect the occurrences of each homograph, as the tagger sees them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from gensim_hanja.evaluation.tagging import Labelled
from gensim_hanja.hanja._context import OCCURRENCE, Chooser
from gensim_hanja.hanja.lexicon import Entry
from gensim_hanja.hanja.notation import Span
from tools.lexicon.characters import Characters
from tools.lexicon.readings import ERRATA, Readings

UNLIMITED = 1 << 30


class Seen(NamedTuple):
    """Occurrences in one source; where it is labelled, the sense of each."""

    occurrences: np.ndarray
    senses: np.ndarray | None = None


class Homographs:
    """Numbers the senses: the readings of every surface that has several. Sense 0 is none.

    Attributes
    ----------
    numbers : dict
        (surface, reading) -> sense.
    senses, groups : ndarray of shape (n_entries,)
        Each entry's sense, and its surface's first sense.
    """

    def __init__(self, entries: list[Entry]) -> None:
        self.numbers: dict[tuple[str, str], int] = {}
        senses, groups = [], []
        for surface, group in groupby(entries, itemgetter(0)):
            found = [entry.reading.replace(" ", "") for entry in group]
            readings = sorted(set(found))
            first = len(self.numbers) + 1 if len(readings) > 1 else 0
            if first:
                self.numbers.update({(surface, r): n for n, r in enumerate(readings, first)})
            senses += [first + readings.index(reading) for reading in found]
            groups += [first] * len(found)
        self.senses, self.groups = np.array(senses, np.uint16), np.array(groups, np.int32)
        self.surfaces = {surface for surface, _ in self.numbers}
        self.count = len(self.numbers) + 1

    def labelled(self, chooser: Chooser, rows: Iterable[Labelled], characters: Characters) -> Seen:
        """The occurrences whose reading a row's target, or else one of its spans, settles."""
        quotas = np.where(np.arange(self.count), UNLIMITED, 0).astype(np.int32)
        found, senses = bytearray(), []
        for row in rows:
            if not row.target and self.surfaces.isdisjoint(row.text[s:e] for s, e, _ in row.spans):
                continue
            letters = list(row.text)
            for start, end, hanja in row.spans:
                letters[start:end] = characters.fold(hanja)
            ends = dict([row.target] if row.target else [span[:2] for span in row.spans])
            seen = chooser.observe(row.text, self.groups, quotas)
            for number, (start, end) in enumerate(_stretches(seen)):
                # A target may cover only the start of a piece, as 대 does of 대한.
                if end <= ends.get(start, -1) + 1:
                    reading = "".join(letters[start:end])
                    if sense := self.numbers.get(
                        (row.text[start:end], ERRATA.get(reading, reading))
                    ):
                        size = OCCURRENCE.itemsize
                        found += seen[number * size : (number + 1) * size]
                        senses.append(sense)
        return Seen(np.frombuffer(found, OCCURRENCE), np.array(senses, int))


def _stretches(seen: bytearray) -> Iterator[tuple[int, int]]:
    numbers, step = memoryview(seen).cast("i"), OCCURRENCE.itemsize // 4
    return zip(numbers[::step].tolist(), numbers[1::step].tolist(), strict=True)


def sample(
    chooser: Chooser, paragraphs: Iterable[str], groups: np.ndarray, quotas: np.ndarray
) -> np.ndarray:
    """The first `quotas[group]` occurrences of each group of entries; group 0 is left out."""
    found, quotas = bytearray(), quotas.astype(np.int32)
    quotas[0] = 0
    for paragraph in paragraphs:
        found += chooser.observe(paragraph, groups, quotas)
    return np.frombuffer(found, OCCURRENCE)


def compounds(readings: Readings, homographs: Homographs) -> Iterator[Labelled]:
    """Listed compounds written as two words: 사기 진작 (士氣振作) is an example of 士氣."""
    pairs = {(word, reading) for word, listed in readings.listed.items() for reading in listed}
    pairs |= {(word, reading) for word, found in readings.glossed.items() for reading in found}
    parts = pairs | set(readings.headwords)
    counts: Counter[str] = Counter()
    for word, reading in sorted(pairs):
        for cut in range(2, len(word) - 1):
            head, tail = (word[:cut], reading[:cut]), (word[cut:], reading[cut:])
            ambiguous = [part for part in (head, tail) if part[0] in homographs.surfaces]
            if head in parts and tail in parts and any(counts[r] < 60 for _, r in ambiguous):
                counts.update(r for _, r in ambiguous)
                spans = (Span(0, cut, head[1]), Span(cut + 1, len(word) + 1, tail[1]))
                yield Labelled(f"{head[0]} {tail[0]}", spans)


def definitions(readings: Readings, homographs: Homographs) -> Iterator[Labelled]:
    """Each sense followed by its definition, as if that were a sentence about it."""
    for word, reading in homographs.numbers:
        for headword in readings.headwords.get((word, reading), []):
            for text in filter(None, headword.definitions):
                yield Labelled(f"{word}, {text}", (Span(0, len(word), reading),), (0, len(word)))
