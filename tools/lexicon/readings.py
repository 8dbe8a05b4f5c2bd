"""Which readings a word can have, and how likely each is before any context is seen.

A reading is the word with Hanja in place of its Sino-Korean syllables, so a native word or a
loanword is its own reading.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from gensim_hanja._core.script import HANJA_RUN
from gensim_hanja.evaluation.tagging import Labelled
from tools.lexicon.characters import Characters
from tools.lexicon.packages import HANGUL_WORD
from tools.sources import Headword

Weights = dict[str, float]

_LEVEL_WEIGHTS = {"초급": 20.0, "중급": 8.0, "고급": 2.5}
_ROLES = {
    "명사": "noun",
    "의존 명사": "bound",
    "대명사": "pronoun",
    "수사": "numeral",
    "관형사": "determiner",
    "부사": "adverb",
    "감탄사": "interjection",
    "동사": "verb",
    "형용사": "adjective",
    "보조 동사": "verb",
    "보조 형용사": "adjective",
}
# Kind of piece in running text -> how well each role in the dictionary fits it.
_FITS: dict[str, dict[str, float]] = {
    "noun": {"noun": 1, "bound": 0.2},
    "short": {"noun": 1, "bound": 0.3},
    "proper": {"noun": 1},
    "initial": {},
    "bound": {"bound": 1, "noun": 0.05},
    "counter": {"bound": 1, "noun": 0.1, "suffix": 0.1},
    "pronoun": {"pronoun": 1},
    "numeral": {"numeral": 1, "determiner": 0.2},
    "determiner": {"determiner": 1, "numeral": 0.2, "prefix": 0.2},
    "adverb": {"adverb": 1},
    "interjection": {"interjection": 1},
    "prefix": {"prefix": 1, "determiner": 0.3, "noun": 0.1},
    "suffix": {"suffix": 1, "bound": 0.2, "noun": 0.1},
    "name-suffix": {"suffix": 1, "noun": 0.1},
    "verb-root": {"verb-root": 1, "noun": 0.05},
    "adjective-root": {"adjective-root": 1, "verb-root": 0.05},
    "verb": {"verb": 1, "adjective": 0.05},
    "adjective": {"adjective": 1, "verb": 0.05},
}
_MISFIT = 0.003
_NEGLIGIBLE_SHARE = 0.004
# Origins that the dictionary gets wrong or leaves out.
ERRATA = {"其間": "期間", "법률": "法律", "법규": "法規", "입대": "入隊", "토벌": "討伐"}
NOUN_KINDS = ("noun", "proper", "verb-root", "adjective-root")


class Readings:
    """The evidence of the dictionary, libhangul and Wikipedia's glosses."""

    def __init__(
        self,
        headwords: list[Headword],
        libhangul: list[tuple[str, str, str]],
        glossed: Iterable[Labelled],
        characters: Characters,
    ) -> None:
        self.listed: dict[str, list[str]] = defaultdict(list)
        self._places = set()
        for word, spelling, comment in libhangul:
            reading = characters.fold(spelling)
            if len(word) > 1 and reading != word and reading not in self.listed[word]:
                self.listed[word].append(reading)
                if comment.startswith("지명"):
                    self._places.add(reading)

        # Word -> (role, reading) -> weight.
        self.dictionary: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self.headwords: dict[tuple[str, str], list[Headword]] = defaultdict(list)
        # Outside the basic dictionary, a missing origin does not mean a native word.
        for headword in (h for h in headwords if h.is_basic or h.origin):
            weight = (
                _LEVEL_WEIGHTS.get(headword.level, 1.0) * max(len(headword.definitions), 1) ** 0.5
            )
            for word, reading, role in _forms(headword, characters):
                reading = ERRATA.get(reading, reading)
                self.dictionary[word][role, reading] += weight
                self.headwords[word, reading].append(headword)

        self.glossed: dict[str, Counter[str]] = defaultdict(Counter)
        for row in glossed:
            for start, end, hanja in row.spans:
                self.glossed[row.text[start:end]][hanja] += 1

        self._drop_half_spelt()
        self._count_parts()
        self.corrections = _read_corrections(characters)
        self.corrected = {word for word, _ in self.corrections}

    def is_known(self, word: str) -> bool:
        sources = (self.dictionary, self.listed, self.glossed, self.corrected)
        return any(word in source for source in sources)

    def of(self, word: str, kind: str) -> Weights:
        """Reading -> probability, for a word used as `kind`; empty if nothing is known."""
        if kind not in _FITS:
            return {word: 1.0}
        weights: Weights = defaultdict(float, {word: 1.0} if kind == "initial" else {})
        fitting = set()
        for (role, reading), weight in self.dictionary.get(word, {}).items():
            if (role in ("verb", "adjective")) == (kind in ("verb", "adjective")):
                weights[reading] += weight * _FITS[kind].get(role, _MISFIT)
                if _FITS[kind].get(role, 0) >= 0.2:
                    fitting.add(reading)
        if len(word) > 1 and kind in (*NOUN_KINDS, "adverb", "counter"):
            self._add_word_evidence(weights, word, kind, bool(fitting))
        elif kind in ("prefix", "suffix", "name-suffix"):
            side = kind.removeprefix("name-")
            for reading, count in self._affixes[side].get(word, {}).items():
                weights[reading] += count / (10 if side == "suffix" else 30)
        if fitting and kind.endswith("-root"):  # 패하다 is 敗, whatever else 패 can be.
            weights = {reading: weights[reading] for reading in sorted(fitting)}
        weights = _normalised(weights)
        corrected = self.corrections.get((word, kind))
        if not corrected and kind in NOUN_KINDS and (kind == "proper" or not fitting):
            corrected = self.corrections.get((word, "noun"))
        elif not corrected and kind == "name-suffix":
            corrected = self.corrections.get((word, "suffix"))
        if corrected:
            rest = {r: 0.02 * p for r, p in weights.items() if r in fitting and r not in corrected}
            weights, fitting = _normalised(corrected | rest), {*fitting, *corrected}
        return {r: p for r, p in weights.items() if p >= _NEGLIGIBLE_SHARE or r in fitting}

    def _add_word_evidence(self, weights: Weights, word: str, kind: str, is_basic: bool) -> None:
        glossed = self.glossed.get(word, Counter())
        listed = self.listed.get(word, [])
        if kind == "proper":
            # Names sound like rare words by chance, so being listed is not enough for a short one.
            for reading in weights:
                weights[reading] = min(weights[reading], 8) / 4
            for reading, count in glossed.items():
                weights[reading] += count
            for rank, reading in enumerate(listed, 1):
                weights[reading] += 6 * (reading in self._places) + (len(word) > 2) / rank
                weights[reading] += min(self._in_compounds[reading], 40) / 20
            if len(word) == 2 and 0 < sum(weights.values()) < 5:
                weights[word] += 1.2
            return
        for reading in dict.fromkeys([*weights, *listed, *glossed]):
            rank = listed.index(reading) + 1 if reading in listed else 5
            support = 1 / rank + glossed[reading] + self._in_compounds[reading] / 3
            if reading in weights and is_basic:
                weights[reading] *= (1 + support) ** 0.4 if reading != word else 2
            elif not is_basic:
                weights[reading] += support**1.5 * (1 if kind == "noun" else 0.1)
            elif kind == "noun" and support >= 3:
                weights[reading] += 0.05 * support**0.7

    def _drop_half_spelt(self) -> None:
        """libhangul leaves some Sino-Korean parts in Hangul (미국式); the parts serve better."""
        for word, listed in list(self.listed.items()):
            self.listed[word] = [
                reading
                for reading in listed
                if not any(
                    part in self.listed and (part, part) not in self.headwords
                    for part in HANGUL_WORD.findall(reading)
                )
            ]
        self.listed = {word: listed for word, listed in self.listed.items() if listed}

    def _count_parts(self) -> None:
        """Count how often each word and affix occurs inside longer words."""
        pairs = {(word, reading) for word, listed in self.listed.items() for reading in listed}
        pairs.update((word, reading) for word, found in self.glossed.items() for reading in found)
        pairs.update(self.headwords)
        self._in_compounds: Counter[str] = Counter()
        self._affixes: dict[str, dict[str, Counter[str]]] = {
            kind: defaultdict(Counter) for kind in ("prefix", "suffix")
        }
        for word, reading in sorted(pairs):
            for cut in range(1, len(word)):
                head, tail = (word[:cut], reading[:cut]), (word[cut:], reading[cut:])
                head_is_word = cut > 1 and head in pairs
                tail_is_word = len(word) - cut > 1 and tail in pairs
                if head_is_word and (tail_is_word or cut == len(word) - 1):
                    self._in_compounds[head[1]] += 1
                if head_is_word and tail_is_word:
                    self._in_compounds[tail[1]] += 1
                elif head_is_word and cut == len(word) - 1 and tail[0] != tail[1]:
                    self._affixes["suffix"][tail[0]][tail[1]] += 1
                elif tail_is_word and cut == 1 and head[0] != head[1]:
                    self._affixes["prefix"][head[0]][head[1]] += 1

    def is_suffix(self, syllable: str) -> bool:
        return self._affixes["suffix"].get(syllable, Counter()).total() >= 25


def _forms(headword: Headword, characters: Characters) -> Iterator[tuple[str, str, str]]:
    """The (word, reading, role) under which a headword occurs in text."""
    word = headword.word.strip("-")
    if not HANGUL_WORD.fullmatch(word):
        return
    reading = _align(word, headword.origin, characters)
    role = _ROLES.get(headword.part_of_speech)
    if headword.part_of_speech == "접사":
        yield word, reading, "suffix" if headword.word.startswith("-") else "prefix"
    elif role in ("verb", "adjective"):
        yield word[:-1], reading[:-1], role
        if root := re.fullmatch("(.+)(하|되|시키|스럽|롭)다", word):
            yield root[1], reading[: len(root[1])], f"{role}-root"
    elif role:
        yield word, reading, role


def _align(word: str, origin: str, characters: Characters) -> str:
    """Put an origin's Hanja in their places: 사기꾼 and "詐欺 꾼" give 詐欺꾼."""
    parts = origin.split()
    runs = HANJA_RUN.findall(characters.fold(origin))
    by_sound = [
        "".join(f"[{''.join(characters.sounds.get(hanja, '?'))}]" for hanja in run) for run in runs
    ]
    # A changed sound, as in 초파일 (初八日), can only be placed by position.
    match = re.fullmatch(".*?" + "".join(f"({run}).*?" for run in by_sound), word) or re.fullmatch(
        "".join(f"(.{{{len(p)}}})" if HANJA_RUN.fullmatch(p) else ".+" for p in parts), word
    )
    reading = list(word)
    if match and len(match.groups()) == len(runs):
        for number, run in enumerate(runs, 1):
            reading[match.start(number) : match.end(number)] = run
    return "".join(reading)


def _read_corrections(characters: Characters) -> dict[tuple[str, str], Weights]:
    path = Path(__file__).with_name("frequent_readings.txt")
    corrections = {}
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("["):
            kind = line.strip("[]")
        elif line and not line.startswith("#"):
            for item in line.split(";"):
                word, shares = item.split(maxsplit=1)
                found = re.findall(r"([^\d\s]+)(\d*)", characters.fold(shares))
                if not all(characters.spells(reading, word) for reading, _ in found):
                    raise ValueError(f"{path}: a reading in {item!r} does not spell the word")
                weights = _normalised({reading: float(share or 1) for reading, share in found})
                corrections[word, kind] = weights
    return corrections


def _normalised(weights: Weights) -> Weights:
    total = sum(weights.values())
    return {reading: weight / total for reading, weight in weights.items() if weight}
