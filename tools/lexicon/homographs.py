"""Collect the occurrences of each homograph, as the tagger sees them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

import numpy as np

from gensim_hanja.evaluation.tagging import Labelled
from gensim_hanja.hanja._context import Chooser
from gensim_hanja.hanja.lexicon import Entry
from gensim_hanja.hanja.notation import Span
from tools.lexicon.characters import Characters
from tools.lexicon.readings import ERRATA, Readings

ABSENT = -1e4  # The log prior of a reading that is not on offer.
UNLABELLED = -1
Observation = tuple[int, int, list[int], list[float], np.ndarray, list[int]]  # Chooser.observe


@dataclass
class Occurrences:
    """One homograph's occurrences in one source."""

    features: list[np.ndarray] = field(default_factory=list)
    cues: list[list[int]] = field(default_factory=list)
    priors: list[list[float]] = field(default_factory=list)  # One for each reading.
    labels: list[int] = field(default_factory=list)


class Homographs:
    """Numbers the senses: the readings of every surface that has several. Sense 0 is none."""

    def __init__(self, entries: list[Entry]) -> None:
        self.readings: dict[str, list[str]] = {}
        self.first_sense: dict[str, int] = {}
        self.count = 1
        senses = []
        for surface, group in groupby(entries, itemgetter(0)):
            found = [entry.reading.replace(" ", "") for entry in group]
            readings = sorted(set(found))
            if len(readings) == 1:
                senses += [0] * len(found)
                continue
            self.readings[surface], self.first_sense[surface] = readings, self.count
            senses += [self.count + readings.index(reading) for reading in found]
            self.count += len(readings)
        self.senses = np.array(senses, np.uint16)
        self._senses = senses

    def senses_of(self, surface: str) -> slice:
        first = self.first_sense[surface]
        return slice(first, first + len(self.readings[surface]))

    def sample(
        self, chooser: Chooser, paragraphs: Iterable[str], quota: int
    ) -> dict[str, Occurrences]:
        """The first `quota` occurrences of each homograph."""
        wanted = np.ones(self.count, np.uint8)
        found: dict[str, Occurrences] = defaultdict(Occurrences)
        for paragraph in paragraphs:
            for seen in chooser.observe(paragraph, wanted):
                surface = paragraph[seen[0] : seen[1]]
                self._add(found[surface], surface, UNLABELLED, seen)
                if len(found[surface].labels) >= quota:
                    wanted[self.senses_of(surface)] = False
        return dict(found)

    def labelled(
        self, chooser: Chooser, rows: Iterable[Labelled], characters: Characters
    ) -> dict[str, Occurrences]:
        """The occurrences whose reading a row's target, or else one of its spans, settles."""
        wanted = np.ones(self.count, np.uint8)
        found: dict[str, Occurrences] = defaultdict(Occurrences)
        for row in rows:
            letters = list(row.text)
            for start, end, hanja in row.spans:
                letters[start:end] = characters.fold(hanja)
            stretches = [row.target] if row.target else [span[:2] for span in row.spans]
            for seen in chooser.observe(row.text, wanted):
                start, end = seen[:2]
                # A target may cover only the start of a piece, as 대 does of 대한.
                if any(start == low and end <= high + 1 for low, high in stretches):
                    surface, reading = row.text[start:end], "".join(letters[start:end])
                    reading = ERRATA.get(reading, reading)
                    if reading in self.readings[surface]:
                        label = self.readings[surface].index(reading)
                        self._add(found[surface], surface, label, seen)
        return {surface: seen for surface, seen in found.items() if seen.labels}

    def _add(self, occurrences: Occurrences, surface: str, label: int, seen: Observation) -> None:
        _, _, entries, priors, features, cues = seen
        by_reading = [ABSENT] * len(self.readings[surface])
        for entry, prior in zip(entries, priors, strict=True):
            by_reading[self._senses[entry] - self.first_sense[surface]] = prior
        if label == UNLABELLED or by_reading[label] != ABSENT:
            occurrences.features.append(features)
            occurrences.cues.append(cues)
            occurrences.priors.append(by_reading)
            occurrences.labels.append(label)


def compounds(readings: Readings, homographs: Homographs) -> Iterator[Labelled]:
    """Listed compounds written as two words: 사기 진작 (士氣振作) is an example of 士氣."""
    pairs = {(word, reading) for word, listed in readings.listed.items() for reading in listed}
    parts = pairs | set(readings.headwords)
    counts: Counter[str] = Counter()
    for word, reading in sorted(pairs):
        for cut in range(2, len(word)):
            head, tail = (word[:cut], reading[:cut]), (word[cut:], reading[cut:])
            ambiguous = [part for part in (head, tail) if part[0] in homographs.readings]
            if head in parts and tail in parts and any(counts[r] < 60 for _, r in ambiguous):
                counts.update(r for _, r in ambiguous)
                spans = (Span(0, cut, head[1]), Span(cut + 1, len(word) + 1, tail[1]))
                yield Labelled(f"{head[0]} {tail[0]}", spans)
