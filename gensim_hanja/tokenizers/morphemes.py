"""From an analyser's tagged morphemes to lemmas, and to those of some parts of speech."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from gensim_hanja.hanja.lemmas import Parts, part_names
from gensim_hanja.tokenizers.base import Adapter

_PARTS = {
    "noun": "NNG NNP XR XPN XSN SL SH",
    "verb": "VV XSV",
    "adjective": "VA VCN XSA",
    "adverb": "MAG MAJ XSM",
    "auxiliary": "VX",
    "dependent": "NNB",
    "pronoun": "NP",
    "number": "NR SN",
    "determiner": "MM",
    "interjection": "IC",
}
_PART_OF_TAG = {tag: part for part, tags in _PARTS.items() for tag in tags.split()}
_PREDICATES = ("verb", "adjective", "auxiliary")


class Morpheme(NamedTuple):
    form: str
    tag: str  # Of the Sejong tag set.
    ends_word: bool

    @property
    def part(self) -> str:
        return _PART_OF_TAG.get(self.tag, "other")

    @property
    def is_tail(self) -> bool:
        return self.tag[0] in "JEZ" or self.tag == "VCP" or self[:2] == ("들", "XSN")

    @property
    def is_uninflected(self) -> bool:
        return not self.is_tail and self.part not in _PREDICATES


def joined_lemmas(morphemes: Iterable[Morpheme]) -> Iterator[tuple[str, str]]:
    """Lemmas by the rule of `lemmatize`, each with its part of speech.

    Examples
    --------
    >>> tagged = [("공부", "NNG", False), ("하", "XSV", False), ("고", "EC", True)]
    >>> *joined_lemmas(Morpheme(*morpheme) for morpheme in tagged),
    (('공부하다', 'verb'),)
    """
    lemma, part, is_new_word = "", "", True
    for morpheme in morphemes:
        form, own = morpheme.form, morpheme.part
        if morpheme.is_tail or own == "other":
            yield from [(lemma, part)] * bool(lemma)
            yield from [(form, own)] * (not morpheme.is_tail)
            lemma, is_new_word = "", morpheme.ends_word or not morpheme.is_tail
            continue
        if own in _PREDICATES:
            if is_new_word or lemma or own != "auxiliary":
                yield f"{lemma}{form}다", own
            lemma = ""
        else:
            keeps_part = lemma and (morpheme.tag == "XSN" or own == "dependent")
            lemma, part = lemma + form, part if keeps_part else own
            if morpheme.ends_word:
                yield lemma, part
                lemma = ""
        is_new_word = morpheme.ends_word
    yield from [(lemma, part)] * bool(lemma)


class MorphemeAdapter(Adapter):
    """Around a morphological analyser.

    Parameters
    ----------
    lemmas : bool
        Join the morphemes into lemmas, by the rule of `lemmatize`.
    pos : str or iterable of str, optional
        Keep only the morphemes or lemmas of these parts of speech, named as in `lemmatize`.
    """

    lemmas: bool = False
    pos: tuple[str, ...] | None = None

    def __init__(self, *, lemmas: bool = False, pos: Parts = None, **shared: Any) -> None:
        super().__init__(**shared)
        self.lemmas, self.pos = bool(lemmas), None if pos is None else part_names(pos)

    def _with_shared_settings(self, **own: Any) -> dict[str, Any]:
        pos = self.pos and list(self.pos)
        return super()._with_shared_settings(lemmas=self.lemmas, pos=pos, **own)

    def _selected(self, morphemes: Iterable[Morpheme]) -> list[str]:
        if self.lemmas:
            tokens = joined_lemmas(morphemes)
        else:
            tokens = ((m.form, "other" if m.is_tail else m.part) for m in morphemes)
        # A dictionary may have names of several words.
        return " ".join(form for form, part in tokens if not self.pos or part in self.pos).split()
