"""Word classes, and the cost of each after another."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np

from gensim_hanja.hanja.lexicon import COST_UNITS_PER_NAT, Roles, has_final_consonant
from tools.lexicon.readings import NOUN_KINDS
from tools.lexicon.units import Unit

_MOST_CLASSES = 256
_RARE_CLASS = 150  # Occurrences below which a fused ending does not get a class of its own.
_OPEN_KINDS = {"noun", "proper", "verb-root", "adjective-root", "digit", "letter"}
_OPEN_KINDS |= {"surname", "name-start", "name-end", "unknown-start", "unknown", "unknown-end"}
# What follows these depends on whether they end in a consonant.
_SOUND_KINDS = {"noun", "proper", "short", "suffix", "counter", "bound", "verb", "adjective"}
_SOUND_KINDS |= {"name-end", "name-suffix", "unknown-end"}
_WORD_KINDS = {*NOUN_KINDS, "short", "initial", "bound", "counter", "prefix", "suffix"}
_WORD_KINDS |= {"pronoun", "numeral", "determiner", "adverb", "interjection", "name-suffix"}
_TOKEN_BOUNDARY, _SENTENCE_BOUNDARY = 0, 1
# In a corpus split into morphemes, a token may be a particle or an ending alone.
BARE_KIND = "bare"
_BARE_CLASS, _BARE_SHARE = 2, 0.4

ClassKey = tuple[str, str, str]  # Kind, fused ending or final sound, and surface or "".


def to_costs(probabilities: np.ndarray) -> np.ndarray:
    costs = -COST_UNITS_PER_NAT * np.log(np.maximum(probabilities, 1e-30))
    return np.clip(np.rint(costs), 0, 255).astype(np.uint8)


class Grammar:
    """A bigram model over classes; the commonest function words are classes of their own."""

    def __init__(self, unit_counts: Counter[Unit]) -> None:
        shared: Counter[ClassKey] = Counter()
        own: Counter[ClassKey] = Counter()
        for unit, count in unit_counts.items():
            key = _shared_key(unit.surface, unit.kind, unit.ending)
            shared[key] += count
            if unit.kind not in _OPEN_KINDS:
                own[(*key[:2], unit.surface)] += count
        keys = [("token", "", ""), ("sentence", "", ""), (BARE_KIND, "", ""), ("rare", "", "")]
        keys += [key for key, count in shared.most_common() if count >= _RARE_CLASS]
        keys += [key for key, _ in own.most_common(_MOST_CLASSES - len(keys))]
        self.keys = sorted(keys, key=_is_word)
        self._numbers = {key: number for number, key in enumerate(self.keys)}
        self.class_of = cache(self._class_of)

    def _class_of(self, surface: str, kind: str, ending: str = "") -> int:
        key = _shared_key(surface, kind, ending)
        shared = self._numbers.get(key, self._numbers["rare", "", ""])
        return self._numbers.get((*key[:2], surface), shared)

    def roles(self) -> Roles:
        return Roles(
            token_boundary=_TOKEN_BOUNDARY,
            sentence_boundary=_SENTENCE_BOUNDARY,
            first_word=next(n for n, key in enumerate(self.keys) if _is_word(key)),
            unknown=self._numbers["unknown", "", ""],
            written_hanja=self._numbers["noun", "closed", ""],
            open_noun=self._numbers["noun", "open", ""],
            closed_noun=self._numbers["noun", "closed", ""],
        )

    def transitions(self, paragraphs: Iterable[list[Unit]]) -> np.ndarray:
        """`Lexicon.transitions`."""
        classes, spaced = [_SENTENCE_BOUNDARY], [True]
        for units in paragraphs:
            classes += [self.class_of(unit.surface, unit.kind, unit.ending) for unit in units]
            spaced += [unit.after_space or not place for place, unit in enumerate(units)]
            classes.append(_SENTENCE_BOUNDARY)
            spaced.append(True)
        size = len(self.keys)
        counts = np.zeros((2, size, size))
        np.add.at(counts, tuple(np.array([spaced[1:], classes[:-1], classes[1:]])), 1)

        overall = counts.sum(axis=1, keepdims=True) + 1
        overall /= overall.sum()
        smoothed = counts + 20 * overall
        probabilities = smoothed / smoothed.sum(axis=(0, 2), keepdims=True)

        word_start = overall[1, 0] / overall[1, 0].sum()
        word_end = probabilities[1].sum(axis=1)
        # A text may stop after any word: titles and phrases have no full stop.
        probabilities[1, :, _SENTENCE_BOUNDARY] += 0.1 * word_end
        # Nouns stand alone more often as tokens and queries than in prose.
        is_noun = np.array([key[0] in NOUN_KINDS for key in self.keys])
        probabilities[1, _TOKEN_BOUNDARY] = word_start
        probabilities[1, :, _TOKEN_BOUNDARY] = np.where(is_noun, 1, 0.8 * word_end + 0.03)
        probabilities[:, _BARE_CLASS] = probabilities[:, :, _BARE_CLASS] = 0
        probabilities[1, _TOKEN_BOUNDARY, _BARE_CLASS] = _BARE_SHARE
        probabilities[1, _BARE_CLASS, _TOKEN_BOUNDARY] = 1
        return to_costs(probabilities)


def _is_word(key: ClassKey) -> bool:
    """Whether a class holds uninflected words, as opposed to verb stems, endings or signs."""
    return key[0] in _WORD_KINDS and key[1] in ("", "open", "closed")


def _shared_key(surface: str, kind: str, ending: str) -> ClassKey:
    if ending:
        return kind, "J" if ending.startswith("J") else ending, ""
    if kind in _SOUND_KINDS:
        return kind, "closed" if has_final_consonant(surface[-1]) else "open", ""
    return kind, "", ""
