"""Fold a word's spellings (NFD, with Hanja glosses) into one key, or one key for each sense."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from gensim_hanja.subwords.features import nfc, plain_form
from gensim_hanja.text.tokens import MAX_TOKEN_LENGTH
from gensim_hanja.vectors.vocabulary import Vocabulary

logger = logging.getLogger(__name__)


@dataclass
class Folded:
    counts: dict[str, int] = field(default_factory=dict)
    glosses: dict[str, str] = field(default_factory=dict)
    """For a plain key that the corpus mostly glosses, its usual glossed spelling."""


def fold_spellings(raw: Mapping[str, int], known: Vocabulary, min_count: int) -> Folded:
    """Add up token counts by key. `known` holds the keys that exist already."""
    folded = Folded()
    counts = folded.counts
    glossed: defaultdict[str, dict[str, int]] = defaultdict(dict)
    too_long = 0
    for token, count in raw.items():
        if not isinstance(token, str):
            raise TypeError(f"a word must be a string, not {type(token).__name__} ({token!r:.50})")
        if len(token) > MAX_TOKEN_LENGTH:
            too_long += count
            continue
        spelling = key = token
        if token not in known.index:
            spelling = nfc(token)
            key = plain_form(spelling)
        counts[key] = counts.get(key, 0) + count
        if key != spelling:
            glossed[key][spelling] = glossed[key].get(spelling, 0) + count
    if too_long:
        logger.warning("skipped %i tokens of over %i characters", too_long, MAX_TOKEN_LENGTH)
    for plain, spellings in glossed.items():
        if counts[plain] >= min_count or known.find(plain) >= 0:
            _settle_readings(plain, spellings, folded, known, min_count)
    return folded


def _settle_readings(
    plain: str, spellings: dict[str, int], folded: Folded, known: Vocabulary, min_count: int
) -> None:
    senses = known.senses.get(plain, [])
    names = {known.extractor.reading(key): key for key in senses}
    readings: Counter[str] = Counter()  # Each under its key, or its most frequent spelling.
    for spelling, count in Counter(spellings).most_common():
        reading = known.extractor.reading(spelling) if senses or len(spellings) > 1 else ""
        readings[names.setdefault(reading, spelling)] += count
    apart = {name for name, count in readings.items() if count >= min_count}.union(senses)
    if len(apart) > 1:
        for name in [name for name in readings if name in apart]:
            folded.counts[name] = folded.counts.get(name, 0) + readings[name]
            folded.counts[plain] -= readings.pop(name)
    if readings:
        usual, count = readings.most_common(1)[0]
        if count >= folded.counts[plain] - readings.total():
            folded.glosses[plain] = usual
    if not folded.counts[plain]:
        del folded.counts[plain]
