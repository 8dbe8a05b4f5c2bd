"""Count the entries of the lexicon, and pack them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from gensim_hanja._core.script import HANJA_RUN
from gensim_hanja.hanja.lexicon import Entry, Lexicon, Limits, pack_entries
from tools.lexicon.characters import Characters
from tools.lexicon.grammar import BARE_KIND, Grammar, to_costs
from tools.lexicon.packages import HANGUL_WORD
from tools.lexicon.readings import Readings, Weights
from tools.lexicon.units import Unit

EntryCounts = dict[tuple[str, str, int], float]  # By surface, reading and class.

_LIMITS = Limits(unknown=192, conversion=160, beam=96, user_word=48)
_LONGEST_WORD = 8
# Occurrences granted to a word that the analysed sample lacks.
_DICTIONARY_WORD, _LISTED_WORD, _GLOSSED_WORD, _UNATTESTED_WORD = 0.7, 0.3, 0.2, 0.05
_FREQUENT, _BARE_COUNT = 10, 500
_ROOT_AS_NOUN = 0.1
_RARE_SHARE, _RARE_COUNT = 0.01, 0.25


def attested_words(paragraphs: Iterable[str], readings: Readings) -> set[str]:
    """The listed words that begin some word of the corpora."""
    words = {word for paragraph in paragraphs for word in HANGUL_WORD.findall(paragraph)}
    starts = (word[:end] for word in words for end in range(2, min(len(word), _LONGEST_WORD) + 1))
    return set(filter(readings.is_known, starts))


def count_entries(
    units: Counter[Unit], attested: set[str], readings: Readings, grammar: Grammar
) -> EntryCounts:
    """Share each unit's occurrences among its readings, and add words that the sample lacks."""
    counts: EntryCounts = defaultdict(float)
    for unit, count in units.items():
        if unit.surface > "\uffff" or HANJA_RUN.match(unit.surface):
            continue
        uses = {grammar.class_of(unit.surface, unit.kind, unit.ending): float(count)}
        if count >= _BARE_COUNT and unit.kind.startswith(("J", "E", "XS", "VCP", "suffix")):
            uses[grammar.class_of(unit.surface, BARE_KIND)] = count
        if unit.kind == "verb-root" and len(unit.surface) > 1:  # 기여하다 vouches for 기여(자).
            uses[grammar.class_of(unit.surface, "noun")] = _ROOT_AS_NOUN * count
        shares = _readings_of(unit, readings)
        for reading in _worth_listing(unit.surface, shares, count, readings):
            for word_class, times in uses.items():
                counts[unit.surface, reading, word_class] += times * shares[reading]
    seen = {surface for surface, _, _ in counts}
    for word, kind, granted in _listed_words(readings, seen, attested):
        shares = readings.of(word, kind)
        for reading in _worth_listing(word, shares, granted, readings):
            counts[word, reading, grammar.class_of(word, kind)] += granted * shares[reading]
    return counts


def _worth_listing(word: str, shares: Weights, count: float, readings: Readings) -> list[str]:
    """The likeliest reading, the dictionary's, and those that can be expected to occur."""
    ranked = sorted(shares, key=shares.__getitem__, reverse=True)
    return ranked[:1] + [
        reading
        for reading in ranked[1:]
        if (word, reading) in readings.headwords
        or (shares[reading] >= _RARE_SHARE and count * shares[reading] >= _RARE_COUNT)
    ]


def _readings_of(unit: Unit, readings: Readings) -> Weights:
    surface, lemma = unit.surface, unit.lemma
    kind = "verb" if unit.kind == "XSV" else unit.kind  # 당하 is 當하.
    if not unit.ending and kind not in ("verb", "adjective"):
        return readings.of(surface, kind) or {surface: 1.0}
    # 대한 keeps the 對 of 對하.
    kept = max(size for size in range(len(lemma) + 1) if surface.startswith(lemma[:size]))
    shares: Weights = defaultdict(float)
    for reading, share in (readings.of(lemma, kind) or {lemma: 1.0}).items():
        shares[reading[:kept] + surface[kept:]] += share
    return shares


def _listed_words(
    readings: Readings, seen: set[str], attested: set[str]
) -> Iterator[tuple[str, str, float]]:
    for word, senses in readings.dictionary.items():
        for role in dict.fromkeys(role for role, _ in senses):
            if role in ("verb", "adjective") and any(
                f"{role}-root" == other for other, _ in readings.dictionary.get(word[:-1], ())
            ):
                continue  # 공부하 is read as 공부 and 하.
            if role not in ("prefix", "suffix") or len(word) == 1:
                yield word, "short" if (role, len(word)) == ("noun", 1) else role, _DICTIONARY_WORD
    for word in dict.fromkeys([*readings.listed, *readings.glossed]):
        if word in seen or word in readings.dictionary:
            continue
        if word not in attested:
            if len(word) == 2:  # Longer ones would not fit in a saved model.
                yield word, "noun", _UNATTESTED_WORD
        elif word in readings.listed:
            yield word, "noun", _LISTED_WORD
        elif len(word) <= 4 or readings.glossed[word].total() > 1:
            yield word, "proper", _GLOSSED_WORD


def make_entries(counts: EntryCounts, readings: Readings) -> list[Entry]:
    """The entries in the lexicon's order, with compounds divided."""
    class_totals: dict[int, float] = defaultdict(float)
    word_totals: dict[tuple[str, str], float] = defaultdict(float)
    for (surface, reading, word_class), count in counts.items():
        class_totals[word_class] += count
        word_totals[surface, reading] += count
    parts = {pair for pair, count in word_totals.items() if count >= _FREQUENT}
    parts.update(readings.headwords)
    costs = to_costs(np.array([count / class_totals[key[2]] for key, count in counts.items()]))
    entries = [
        Entry(surface, divided(surface, reading, parts, readings), word_class, cost)
        for (surface, reading, word_class), cost in zip(counts, costs.tolist(), strict=True)
    ]
    return sorted(entries, key=lambda e: (e.surface, e.word_class, e.cost, e.reading))


def divided(word: str, reading: str, parts: set[tuple[str, str]], readings: Readings) -> str:
    """The reading with a space between the parts of a compound; headwords only lose 的."""
    if len(word) > 2 and reading.endswith("的"):
        return f"{divided(word[:-1], reading[:-1], parts, readings)} 的"
    if len(word) < 3 or word == reading or (word, reading) in readings.headwords:
        return reading
    for cut in range(2, len(word) - 1):
        if (word[:cut], reading[:cut]) in parts:
            rest = divided(word[cut:], reading[cut:], parts, readings)
            if " " in rest or (word[cut:], rest) in parts:
                return f"{reading[:cut]} {rest}"
    if (word[:-1], reading[:-1]) in parts and readings.is_suffix(word[-1]):
        return f"{reading[:-1]} {reading[-1]}"
    return reading


def pack(
    entries: list[Entry], transitions: np.ndarray, grammar: Grammar, characters: Characters
) -> Lexicon:
    arrays = pack_entries(entries, np.empty((0, 2), np.uint32))
    arrays["transitions"] = transitions
    arrays["forms"] = characters.forms(arrays["symbols"])
    arrays["roles"] = np.array(grammar.roles(), np.uint8)
    arrays["limits"] = np.array(_LIMITS, np.uint8)
    return Lexicon.from_arrays(arrays)
