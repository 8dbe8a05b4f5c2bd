"""Which lemma each key of a vocabulary stands for, be they forms, lemmas or morphemes."""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import ArrayLike, NDArray

from gensim_hanja._core.rows import Floats, unit_rows
from gensim_hanja.hanja.inflection import Form, form_of
from gensim_hanja.hanja.lemma_stems import stem_spellings
from gensim_hanja.hanja.lemma_tables import PARTS_OF_SPEECH, last_sound
from gensim_hanja.hanja.lemma_words import cut_run, glossed_length, in_hangul, with_glosses
from gensim_hanja.hanja.lemmas import readings
from gensim_hanja.hanja.notation import parse_inline
from gensim_hanja.vectors.lookup import composer, gives_lemmas

CONTENT_PARTS = ("noun", "verb", "adjective", "adverb")
_BARE_PARTICLES = ("을", "를", "는", "에", "의", "은")
_TAILS = (
    *"이가은는을를의에로와과도만다인들",
    "에서",
    "으로",
    "이다",
    "들이",
    "들은",
    "들의",
    "들을",
)
_ENDINGS: tuple[str, ...] = (
    *"다고게지기는은을며면어아서요여음",
    "으며",
    "어요",
    "아요",
    "니다",
    "습니다",
)
_ENDINGS += ("었다", "았다", "였다")


class KeyLemmas:
    """Reads a key when it is first asked about, so that a large vocabulary costs nothing."""

    def __init__(self, wv: KeyedVectors) -> None:
        self._wv = wv
        self._glossed = wv.extractor.glosses if hasattr(wv, "extractor") else {}
        # Among lemmas, 사기 is a noun, whatever stray forms the vocabulary holds.
        is_lemmas = hasattr(wv, "store") and gives_lemmas(wv.store.tokenizer)
        self._witnesses = () if is_lemmas else wv.key_to_index
        self._forms: dict[int, Form] = {}
        self._keys: dict[str, list[int]] = {}

    def __getitem__(self, index: int) -> Form:
        """The lemma keeps the gloss of a sense key."""
        if index not in self._forms:
            self._forms[index] = self.read(str(self._wv.index_to_key[index]))
        return self._forms[index]

    def keys_of(self, lemma: str) -> list[int]:
        """The keys that are the lemma or its common forms, found without reading all the keys."""
        if lemma not in self._keys:
            index = self._wv.key_to_index
            found = {index[form] for form in self._spellings(lemma) if form in index}
            self._keys[lemma] = sorted(at for at in found if self[at].lemma == lemma)
        return self._keys[lemma]

    def counts(self, keys: ArrayLike, with_pretrained: bool = True) -> NDArray[np.float64]:
        """How often each key was seen; 0 if it was added by hand."""
        names = ("count", "pretrained_count")[: 1 + with_pretrained]
        columns = [self._wv.expandos[name] for name in names if name in self._wv.expandos]
        return sum((column[keys] for column in columns), np.zeros(np.shape(keys)))

    def pooled(self, groups: Sequence[Sequence[int]], unspelt: bool = False) -> Floats:
        """For each group of keys, their mean direction, weighted by count.

        If `unspelt`, that of what each vector holds beyond its n-grams: what its contexts taught.
        """
        keys = np.concatenate(groups)
        words = [self._wv.index_to_key[key] for key in keys.tolist()]
        rows = self._wv[words]
        if unspelt:
            compose = self._wv.store.derived(composer).vector
            rows = rows - np.array([compose(str(word)) for word in words])
        rows = unit_rows(rows) * np.maximum(self.counts(keys), 1, dtype=np.float32)[:, None]
        return unit_rows(np.add.reduceat(rows, _starts(groups)))

    def totals(
        self, groups: Sequence[Sequence[int]], with_pretrained: bool = True
    ) -> NDArray[np.float64]:
        return np.add.reduceat(
            self.counts(np.concatenate(groups), with_pretrained), _starts(groups)
        )

    def groups(self, parts: Container[str], limit: int) -> dict[str, list[int]]:
        """The lemmas of some parts of speech among the first `limit` keys, each with its keys."""
        groups: dict[str, list[int]] = {}
        for index in range(min(len(self._wv), limit)):
            if self[index].part in parts and not self[index].is_run_together:
                groups.setdefault(self[index].lemma, []).append(index)
        return groups

    @cached_property
    def has_forms(self) -> bool:
        """Whether the most frequent keys include inflected words."""
        first = map(self.__getitem__, range(min(len(self._wv), 200)))
        return any(form.inflection not in ("", "-", "-다") for form in first)

    @cached_property
    def has_morphemes(self) -> bool:
        """Whether particles are keys of their own, among the most frequent."""
        ranks = (self._wv.key_to_index.get(particle, len(self._wv)) for particle in _BARE_PARTICLES)
        return sum(rank < min(25, len(self._wv)) for rank in ranks) > 2

    def read(self, key: str) -> Form:
        plain, glosses = parse_inline(key)
        given = parse_inline(self._glossed[key])[1] if key in self._glossed else glosses
        if not (min(plain, default="") >= "가" and max(plain) <= "힣"):
            plain = without_trimmings(plain)
        form = form_of(plain, self._witnesses, glossed_length(given))
        if self.has_morphemes and not glosses:
            return _morpheme(plain, form)
        return form._replace(lemma=with_glosses(plain, glosses, form.lemma)) if glosses else form

    def _spellings(self, lemma: str) -> Iterator[str]:
        yield lemma
        stem = lemma[:-1] if lemma.endswith("다") and "가" <= lemma[-2:-1] <= "힣" else ""
        if stem:
            yield stem
        if self.has_forms:
            yield from (lemma + tail for tail in _TAILS)
            spellings = stem_spellings(stem, irregular=True) if stem else ()
            yield from (spelling + ending for spelling in spellings for ending in ("", *_ENDINGS))


def _starts(groups: Sequence[Sequence[int]]) -> NDArray[np.intp]:
    return np.cumsum([0, *map(len, groups[:-1])])


def without_trimmings(key: str) -> str:
    """Of 좋아요ㅋㅋ or "학교에서, the one word; a phrase such as 뉴_욕 stays whole."""
    words = [cut.word for cut in cut_run(in_hangul(key)) if cut.word]
    return words[0] if len(words) == 1 else key


def _morpheme(key: str, form: Form) -> Form:
    """A predicate's stem stands bare, and so does an ending."""
    read = readings(()).read
    analysis, lemma = read(key), f"{key}다"
    options = read(f"{key}고").options()
    if analysis.is_listed:  # A noun takes 는 or 은 too, so the likelier one wins.
        likeliest = read(key + ("는" if last_sound(key) == "open" else "은")).options()[0]
        options = [] if likeliest[0] == key else options
    parts = [option[1] for option in options if option[0] == lemma]
    if parts and not (analysis.may_be_tail and len(key) == 1):
        return Form(lemma, PARTS_OF_SPEECH[parts[0]], "-")
    if analysis.may_be_tail or "ㄱ" <= key[:1] <= "ㅎ" or "\u11a8" <= key[:1] <= "\u11c2":
        return Form(key, "other", "")
    return form
