"""Collect the names and rare terms that Wikipedia glosses."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from gensim_hanja._core.script import HANJA_RUN
from gensim_hanja.evaluation.tagging import Labelled
from gensim_hanja.hanja.lexicon import (
    COST_UNITS_PER_NAT,
    Entry,
    has_final_consonant,
    pack_entries,
)
from gensim_hanja.hanja.names import Names
from gensim_hanja.hanja.reader import WordReader
from tools.lexicon.entries import divided
from tools.lexicon.readings import Readings

Votes = dict[str, Counter[str]]  # Word -> reading -> the number of articles that gloss it so.

_LONGEST_NAME = 12
_LISTED_VOTE = 0.6  # Shared among libhangul's spellings of a word.
_LONGEST_SHARED, _MAJORITY = 3, 0.55  # A short name without a majority has several bearers.
_RARE = 3 * COST_UNITS_PER_NAT  # A word this much cheaper than a once-glossed name keeps its Hanja.


def count_votes(articles: Iterable[list[Labelled]]) -> Votes:
    votes: Votes = defaultdict(Counter)
    for paragraphs in articles:
        glossed = dict.fromkeys(
            (row.text[start:end], hanja)
            for row in paragraphs
            for start, end, hanja in row.spans
            if 1 < end - start <= _LONGEST_NAME and not row.text[start - 1 : start].isalnum()
        )
        for word, hanja in glossed:
            votes[word][hanja] += 1
    return dict(votes)


def collect_names(votes: Votes, readings: Readings, reader: WordReader) -> Names:
    """Add each word that the lexicon lacks, and let the votes correct its rare names."""
    entries = reader.lexicon.entries()
    surfaces = [entry.surface for entry in entries]
    numbers: dict[str, list[int]] = defaultdict(list)
    for number, surface in enumerate(surfaces):
        numbers[surface].append(number)
    kinds = _name_kinds(entries, votes, readings)
    name_classes, parts = {word_class for word_class, _ in kinds}, set(readings.headwords)
    # A few of libhangul's spellings reached the lexicon with U+FFFD or a space in them.
    kept = np.array([_is_well_spelt(entry) for entry in entries])
    added = []
    for word, found in sorted(_with_listed(votes, readings, reader)):
        word_class, rare_cost = kinds[has_final_consonant(word[-1])]
        reading, count = found.most_common(1)[0]
        is_shared = len(word) <= _LONGEST_SHARED and count <= _MAJORITY * found.total()
        reading = word if is_shared else divided(word, reading, parts, readings)
        cost = round(rare_cost - COST_UNITS_PER_NAT * math.log(found.total()))
        if old := [entries[number] for number in numbers.get(word, [])]:
            is_rare_name = word not in readings.dictionary and all(
                entry.word_class in name_classes and entry.cost > rare_cost - _RARE for entry in old
            )
            known = {entry.reading.replace(" ", "") for entry in old}
            if not is_rare_name or known == {reading.replace(" ", "")}:
                continue
            cost = min(cost, *(entry.cost for entry in old))
            kept[numbers[word]] = False
        added.append(Entry(word, reading, word_class, cost))
    places = [bisect_right(surfaces, entry.surface) for entry in added]
    gaps = np.diff(places, prepend=0).astype(np.uint16)
    return Names(**pack_entries(added, reader.lexicon.symbols), gaps=gaps, kept=kept)


def _with_listed(
    votes: Votes, readings: Readings, reader: WordReader
) -> Iterator[tuple[str, Counter[str]]]:
    for word, glossed in votes.items():
        found = glossed.copy()
        spellings = readings.listed.get(word, [])
        found.update({reading: _LISTED_VOTE / len(spellings) for reading in spellings})
        if found := Counter({r: n for r, n in found.items() if reader.speller.agree(word, r)}):
            yield word, found


def _name_kinds(entries: list[Entry], votes: Votes, readings: Readings) -> list[tuple[int, int]]:
    """The class and cost of a name that is known from a gloss alone, without and with a final."""
    kinds = [Counter[tuple[int, int]](), Counter[tuple[int, int]]()]
    for surface, _, word_class, cost in entries:
        if surface in votes and surface not in readings.listed:
            kinds[has_final_consonant(surface[-1])][word_class, cost] += 1
    return [counts.most_common(1)[0][0] for counts in kinds]


def _is_well_spelt(entry: Entry) -> bool:
    return all(c in entry.surface or c == " " or HANJA_RUN.match(c) for c in entry.reading)
