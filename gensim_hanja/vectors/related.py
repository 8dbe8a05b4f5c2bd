"""Related words: the nearest lemmas, less those that are near for a poor reason."""

import operator
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray

from gensim_hanja._core.rows import Floats, unit_rows
from gensim_hanja._core.script import HANJA_RUN
from gensim_hanja.hanja.lemma_stems import stem_spellings
from gensim_hanja.hanja.lemma_tables import PARTS_OF_SPEECH, last_sound
from gensim_hanja.hanja.lemma_words import glossed_length, with_glosses
from gensim_hanja.hanja.lemmas import Parts, part_names, readings
from gensim_hanja.hanja.notation import parse_inline
from gensim_hanja.subwords.features import nfc, plain_form
from gensim_hanja.vectors.key_lemmas import CONTENT_PARTS, KeyLemmas, without_trimmings

_HEAD, _POOL = 10, 150  # The head of a list is chosen among this many of the nearest lemmas.
_SHORTLIST = 1000  # Keys that are looked at before all the others are sorted.
# What counts for a lemma besides its cosine; chosen on the training pairs of synonyms.
_RARITY, _CROWDING, _SAME_PART, _SHARED_HANJA, _IN_CORPUS = 0.6, 0.3, 0.1, 0.1, 0.1
_LEAST_KINSHIP = 0.3  # Of a look-alike, as a share of that of the other neighbours.
_DERIVATION = re.compile("(?<=..)(하다|되다|스럽다|롭다|시키다|스레|[적히함])$")


class Lemma(NamedTuple):
    lemma: str
    part: str
    keys: list[int]

    @property
    def root(self) -> str:
        return _root(self.lemma, self.part)


class RelatedWords:
    """Lists related lemmas from vectors of any kind. Make a new one after the keys change."""

    def __init__(self, wv: KeyedVectors) -> None:
        self._wv, self.lemmas = wv, KeyLemmas(wv)
        self._extractor = getattr(wv, "extractor", None)

    def related(self, word: str, topn: int = 10, pos: Parts = None) -> list[tuple[str, float]]:
        """Lemmas and their cosines with the lemma of `word`, the highest first."""
        if operator.index(topn) < 0:
            raise ValueError(f"topn must not be negative, but is {topn}")
        query, vector = self.query(word)
        parts = (*CONTENT_PARTS, query.part) if pos is None else part_names(pos)
        listed: dict[str, tuple[str, float]] = {}
        ceiling = np.inf
        for pool in self._pools(query, vector, parts):
            vectors = self.lemmas.pooled([lemma.keys for lemma in pool])
            cosines = (vectors @ vector).clip(-1, 1)
            by_merit = np.argsort(-cosines - self._merits(query, pool, vectors), kind="stable")
            is_fit = vectors.any(axis=1) & ~self._mere_lookalikes(query, pool, by_merit)
            by_merit = by_merit[is_fit[by_merit]]
            best = {pool[at].root: at for at in reversed(by_merit.tolist())}
            fit = [at for at in by_merit.tolist() if best[pool[at].root] == at]
            # What lost its place in the head is left out, so that the cosines keep falling.
            head = [] if listed else fit[:_HEAD]
            ceiling = min([ceiling, *cosines[head]])
            for at in sorted(
                {*head, *(at for at in fit if cosines[at] < ceiling)},
                key=lambda at: (-cosines[at], at),
            ):
                listed.setdefault(pool[at].root, (pool[at].lemma, float(cosines[at])))
                ceiling = min(ceiling, cosines[at])
            if len(listed) >= topn:
                break
        return list(listed.values())[:topn]

    def query(self, word: str) -> tuple[Lemma, Floats]:
        """The lemma that a word stands for, and the unit vector that `related` compares."""
        if not isinstance(word, str):
            raise TypeError(f"related words are found for one string, not {word!r:.50}")
        wv, word = self._wv, nfc(word).strip()
        if word not in wv.key_to_index and len(word.split()) != 1:
            raise ValueError(f"related words are found for one word, not for {word!r:.50}")
        options = _lemma_options(word)
        index = wv.key_to_index.get(word, -1)
        if index < 0 and self._is_another_sense(word, options[0][0]):
            return Lemma(word, "noun", []), unit_rows(wv[word])
        if index < 0 and (word != plain_form(word) or not self.lemmas.keys_of(options[0][0])):
            index = wv.get_index(word, -1)  # A sense, or a word of the model's own tokenizer.
        for lemma, part in [self.lemmas[index][:2]] if index >= 0 else options:
            if keys := sorted({*self._keys_of(lemma), index} - {-1}):
                part = self.lemmas[keys[0]].part
                return Lemma(lemma, part, keys), self.lemmas.pooled([keys])[0]
            if len(options[0][0]) > 2:  # A long word is no form of another just for being unknown.
                break
        lemma, part = options[0]
        if lemma not in wv or not (vector := wv[lemma]).any():
            raise ValueError(f"the model knows neither {word!r} nor any of its n-grams")
        return Lemma(lemma, part, []), unit_rows(vector)

    def _is_another_sense(self, word: str, lemma: str) -> bool:
        """Whether it is written in Hanja that no key of its lemma has, as 士氣 beside 사기."""
        if not (self._extractor and HANJA_RUN.match(word) and word in self._wv):
            return False
        reading, keys = self._extractor.reading, (lemma, *self._wv.senses(lemma))
        return reading(word) not in map(reading, keys) and bool(self._wv[word].any())

    def _keys_of(self, lemma: str) -> list[int]:
        """A form that the corpus has in one sense only is a key without a gloss."""
        keys, plain = self.lemmas.keys_of(lemma), plain_form(lemma)
        if plain == lemma:
            return keys
        if not self._extractor:
            return keys or self.lemmas.keys_of(plain)
        reading, spelt = self._extractor.reading, self._wv.index_to_key
        others = self.lemmas.keys_of(plain)
        return keys + [key for key in others if reading(spelt[key]).startswith(reading(lemma))]

    def _pools(self, query: Lemma, vector: Floats, parts: tuple[str, ...]) -> Iterator[list[Lemma]]:
        """The lemmas of the nearest keys, a pool at a time, without any made from the query."""
        own, nouns = query.root, _verbal_nouns(query)
        pool: dict[str, Lemma] = {}
        for index in self._nearest_keys(vector):
            lemma, part, _, is_run_together = self.lemmas[index]
            if part not in parts or is_run_together:
                continue
            root = _root(lemma, part)
            if root == own or lemma in nouns or (len(own) > 1 and own in root):
                continue
            if lemma not in pool:
                if len(pool) == _POOL:
                    yield list(pool.values())
                    pool = {}
                pool[lemma] = Lemma(lemma, part, list(self.lemmas.keys_of(lemma)))
            if index not in pool[lemma].keys:
                pool[lemma].keys.append(index)
        if pool:
            yield list(pool.values())

    def _nearest_keys(self, vector: Floats) -> Iterator[int]:
        wv = self._wv
        nearest = [wv.key_to_index[key] for key, _ in wv.most_similar([vector], topn=_SHORTLIST)]
        yield from nearest
        if len(wv) > len(nearest):
            order = np.argsort(-wv.most_similar([vector], topn=None), kind="stable")
            yield from order[~np.isin(order, nearest)].tolist()

    def _merits(self, query: Lemma, pool: list[Lemma], vectors: Floats) -> NDArray[np.float64]:
        """A rare word's vector is mostly its spelling, and one in a crowd is near to anything."""
        groups = [lemma.keys for lemma in pool]
        counts = self.lemmas.totals(groups)
        merits = -_RARITY / np.sqrt(np.where(counts > 0, counts, np.inf))
        merits -= _CROWDING * np.sort(vectors @ vectors.T)[:, -_HEAD - 1 :].mean(axis=1)
        merits += _SAME_PART * np.array([lemma.part == query.part for lemma in pool])
        if "pretrained_count" in self._wv.expandos:
            merits += _IN_CORPUS * (self.lemmas.totals(groups, with_pretrained=False) > 0)
        if self._extractor and (own := set(self._extractor.reading(query.lemma))):
            for at, lemma in enumerate(pool):
                if other := set(self._extractor.reading(lemma.lemma)):
                    merits[at] += _SHARED_HANJA * len(own & other) / (len(own) * len(other)) ** 0.5
        return merits

    def _mere_lookalikes(
        self, query: Lemma, pool: list[Lemma], by_merit: NDArray[np.intp]
    ) -> NDArray[np.bool_]:
        """Shared n-grams bring 스토커 near to 스토리, but their contexts do not.

        A neighbour that is spelt like the query must share some of what its contexts taught, as
        the best neighbours of other spellings do.
        """
        own = _fragments(query.root)
        is_alike = np.array([not own.isdisjoint(_fragments(lemma.root)) for lemma in pool])
        witnesses = by_merit[~is_alike[by_merit]][:_HEAD]
        if not (self._extractor and self._extractor.bucket and query.keys and len(witnesses)):
            return np.zeros(len(pool), bool)
        checked = [*witnesses, *np.flatnonzero(is_alike)]
        taught = self.lemmas.pooled([query.keys, *(pool[at].keys for at in checked)], unspelt=True)
        kinship = np.zeros(len(pool))
        kinship[checked] = taught[1:] @ taught[0]
        return is_alike & (kinship < _LEAST_KINSHIP * max(np.median(kinship[witnesses]), 0))


def _verbal_nouns(word: Lemma) -> set[str]:
    """무서움 is a word of its own, but too much a form of 무섭다 to be listed beside it."""
    stem = word.lemma[:-1]
    if word.part not in ("verb", "adjective") or not "가" <= stem[-1:] <= "힣":
        return set()
    fused = [spelling for spelling, shape in stem_spellings(stem, True).items() if shape == "ㅁ"]
    if last_sound(stem) == "ㄹ":
        fused.append(stem[:-1] + chr(ord(stem[-1]) + 8))  # 힘듬, as 힘듦 is mostly typed.
    return {*fused, f"{stem}음", f"{stem}기"}


def _lemma_options(word: str) -> list[tuple[str, str]]:
    """Each lemma that a word may have, with its part of speech, the likeliest first."""
    plain, glosses = parse_inline(word)
    written = HANJA_RUN.match(plain)  # Hanja, like glossed syllables, are no part of an ending.
    plain, kept = without_trimmings(plain), written.end() if written else glossed_length(glosses)
    analysis = readings(()).read(plain).starting_with(plain[:kept])
    return [
        (with_glosses(plain, glosses, lemma), PARTS_OF_SPEECH[part])
        for lemma, part, *_ in analysis.options()
    ]


@lru_cache(1 << 14)
def _root(lemma: str, part: str) -> str:
    """What 감동, 감동적 and 감동하다 share. They would fill a list with one word."""
    plain = plain_form(lemma).casefold()
    root = _DERIVATION.sub("", plain)
    is_stem = root == plain and len(plain) > 2 and part in ("verb", "adjective")
    return root[:-1] if is_stem else root


@lru_cache(1 << 14)
def _fragments(root: str) -> frozenset[str]:
    """Its syllables and its jamo, three at a time."""
    root = root.removesuffix("다") or root
    jamo = f"<{unicodedata.normalize('NFD', root)}>"
    syllables = (character for character in root if character >= "가")
    return frozenset([*syllables, *(jamo[at : at + 3] for at in range(len(jamo) - 2))])
