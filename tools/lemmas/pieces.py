"""From Kiwi's morphemes of a word to the lexicon's pieces, and to the word's lemma."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from gensim_hanja.hanja._lemma_readings import compound_part, spelt_for_search
from gensim_hanja.hanja.lemma_stems import stem_spellings
from gensim_hanja.hanja.lemma_tables import PARTS_OF_SPEECH, Role, last_sound
from tools.lemmas.labels import Morpheme

# Each kind of piece, with its role and its part of speech.
KINDS = {
    "noun": (Role.WORD, "noun"),
    "short-noun": (Role.WORD, "noun"),
    "name": (Role.WORD, "noun"),
    "root": (Role.WORD, "noun"),
    "prefix": (Role.WORD, "noun"),
    "letter": (Role.WORD, "noun"),
    "suffix": (Role.SUFFIX, "noun"),
    "dependent": (Role.WORD, "dependent"),
    "counter": (Role.SUFFIX, "dependent"),
    "pronoun": (Role.WORD, "pronoun"),
    "numeral": (Role.WORD, "number"),
    "digit": (Role.WORD, "number"),
    "determiner": (Role.WORD, "determiner"),
    "adverb": (Role.WORD, "adverb"),
    "adverb-suffix": (Role.WORD, "adverb"),
    "interjection": (Role.WORD, "interjection"),
    "particle": (Role.WORD, "other"),  # Written apart from its word.
    "unknown": (Role.UNKNOWN, "noun"),
    "person": (Role.UNKNOWN, "noun"),
    "fused-noun": (Role.CLOSING, "noun"),  # 영환데
    "fused-dependent": (Role.CLOSING, "dependent"),  # 겁니다
    "fused-pronoun": (Role.CLOSING, "pronoun"),  # 난
    "verb": (Role.CLOSING, "verb"),
    "adjective": (Role.CLOSING, "adjective"),
    "auxiliary": (Role.CLOSING, "auxiliary"),
    "light-verb": (Role.CLOSING, "verb"),  # 공부하다
    "light-adjective": (Role.CLOSING, "adjective"),
    "copula": (Role.CLOSING, "other"),  # Written apart from its word.
    "tail": (Role.TAIL, "other"),
}
_PREDICATES = {"VV": "verb", "VA": "adjective", "VCN": "adjective", "VX": "auxiliary"}
_PREDICATES |= {"XSV": "light-verb", "XSA": "light-adjective"}
_UNINFLECTED = {"NNG": "noun", "NNP": "name", "XR": "root", "XPN": "prefix", "XSN": "suffix"}
_UNINFLECTED |= {"NNB": "dependent", "NP": "pronoun", "NR": "numeral", "MM": "determiner"}
_UNINFLECTED |= {"MAG": "adverb", "MAJ": "adverb", "XSM": "adverb-suffix", "IC": "interjection"}
# These make one word with a noun before them, as in 사랑받다 and 재미있다.
_LIGHT_STEMS = {"하", "되", "받", "나", "있", "없", "시키", "당하", "드리", "지", "치", "맞", "들"}
_AUXILIARIES = {
    *"있않하되보주오가지싶말내나놓두대달",
    "못하",
    "버리",
    "드리",
    "계시",
    "아니하",
    "나가",
}
_AUXILIARIES |= {"가지", "치우", "듯하", "만하", "뻔하", "척하", "체하", "싶어하", "듯싶"}
_CHARACTER_KINDS = {"0": "digit", "a": "letter"}
_SHAPE_OF_FINAL = {0: "open", 4: "ㄴ", 8: "ㄹ", 16: "ㅁ", 17: "ㅂ", 19: "past", 20: "past"}
_BY_SOUND = {"noun", "short-noun", "name", "suffix", "dependent", "counter", "pronoun", "numeral"}


class Piece(NamedTuple):
    spelling: str
    kind: str
    shape: str  # Whatever else decides what may follow.
    lemma: str
    irregular: bool = False


spellings_of = cache(stem_spellings)


def word_pieces(word: str, morphemes: tuple[Morpheme, ...]) -> list[Piece]:
    word, pieces, at = spelt_for_search(word), [], 0
    for number, morpheme in enumerate(morphemes):
        start, end = morpheme[2], min(morpheme[2] + morpheme[3], len(word))
        if end > at:
            is_fused = any(m[2] < end and m[3] for m in morphemes[number + 1 : number + 3])
            before = pieces[-1].kind if pieces else ""
            for piece in _pieces(word[at:], word[at:end], morpheme, start < at, is_fused, before):
                pieces.append(piece)
                at += len(piece.spelling)
    return pieces


def lemma_of(word: str, pieces: list[Piece]) -> tuple[str, int]:
    """The lemma, and its place in `PARTS_OF_SPEECH`."""
    start = 0
    for number, piece in enumerate(pieces):
        role, part = KINDS[piece.kind][0], _part(piece)
        following = pieces[number + 1].kind if number + 1 < len(pieces) else "tail"
        if role == Role.CLOSING:
            return word[:start] + piece.lemma, part
        start += len(piece.spelling)
        if following == "tail":
            if number and PARTS_OF_SPEECH[part] != "adverb":
                part = compound_part(_part(pieces[0]), part, role == Role.SUFFIX)
            return word[:start], part
    return word, PARTS_OF_SPEECH.index("other")


def uninflected(word: str, kind: str) -> Piece:
    kind = "short-noun" if kind in ("noun", "name") and len(word) == 1 else kind
    shape = last_sound(word) if kind in _BY_SOUND else ""
    return Piece(word, kind, "short" if kind == "adverb" and len(word) == 1 else shape, word)


def _part(piece: Piece) -> int:
    return PARTS_OF_SPEECH.index(KINDS[piece.kind][1])


def _pieces(
    rest: str, spelling: str, morpheme: Morpheme, is_cut: bool, is_fused: bool, before: str
) -> Iterator[Piece]:
    """A morpheme that spells the front of `rest`. It `is_cut` if the piece before holds a part."""
    form, (tag, _, regularity) = morpheme[0], morpheme[1].partition("-")
    follows_word = bool(before) and KINDS[before][0] in (Role.WORD, Role.SUFFIX)
    kind = _PREDICATES.get(tag) or ("copula" if tag == "VCP" and not before else "")
    if min(spelling) < "가":
        for c in spelling:
            yield Piece(c, _CHARACTER_KINDS[c], "", c) if c < "가" else uninflected(c, "noun")
    elif kind and not is_cut and min(form) >= "가" and max(form) <= "힣":
        kind = "verb" if kind == "auxiliary" and form not in _AUXILIARIES else kind
        if follows_word and kind in ("verb", "adjective") and form in _LIGHT_STEMS:
            kind = f"light-{kind}"
        yield _predicate(rest, spelling, form, kind, regularity == "I")
    elif tag in _UNINFLECTED and not is_cut and not (tag == "XSN" and form == "들" and before):
        kind = _UNINFLECTED[tag]
        if form != spelling and len(form) == len(spelling) and (is_fused or tag == "NP"):
            kind = kind if kind in ("dependent", "pronoun") else "noun"
            shape = _shape(spelling) if _shape(spelling) in "ㄴㄹㅂ" else "open"
            yield Piece(spelling, f"fused-{kind}", shape, form)
        else:
            counts = before in ("digit", "numeral") and kind == "dependent"
            yield uninflected(spelling, "counter" if counts else kind)
    elif not before or (tag[0] not in "JEVZ" and tag != "XSN" and not is_cut):
        yield uninflected(spelling, "particle" if tag[0] in "JE" else "noun")
    else:
        coarse = "J" if tag[0] == "J" else "E" if tag in ("EF", "EC") else tag
        yield Piece(spelling, "tail", coarse + "-cut" * is_cut, spelling)


def _predicate(rest: str, spelling: str, stem: str, kind: str, irregular: bool) -> Piece:
    shapes = spellings_of(stem, irregular)
    spelling = max(filter(rest.startswith, shapes), key=len, default=spelling)
    return Piece(spelling, kind, shapes.get(spelling) or _shape(spelling), f"{stem}다", irregular)


def _shape(spelling: str) -> str:
    return _SHAPE_OF_FINAL.get((ord(spelling[-1]) - ord("가")) % 28, "closed")
