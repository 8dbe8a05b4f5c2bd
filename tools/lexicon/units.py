"""Turn Kiwi's morphemes into the units that the lexicon lists, each of one kind."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tools.lexicon.analysis import Piece
from tools.lexicon.packages import HANGUL_WORD
from tools.lexicon.readings import NOUN_KINDS, Readings

_WORD_KINDS = {
    "NNG": "noun",
    "NNP": "proper",
    "XR": "noun",
    "NNB": "bound",
    "NP": "pronoun",
    "NR": "numeral",
    "MM": "determiner",
    "MAG": "adverb",
    "MAJ": "adverb",
    "IC": "interjection",
    "XPN": "prefix",
    "XSN": "suffix",
    "VV": "verb",
    "VA": "adjective",
    "VCN": "adjective",
}
_COMPOUNDING_TAGS = {"NNG", "NNP", "NNB", "NR", "XR", "XPN", "XSN"}
_SURNAMES = set(
    "김이박최정강조윤장임한오서신권황안송전홍유류고문양손배백허남심노하곽성차주우구민진지엄채원천"
    "방공현함변염여추도소석선설마길연위표명기반왕금옥육인맹제모탁국어은편용"
)
_PLACE_SUFFIXES = set("시군구읍면도역항")
_RARE = 2  # An unlisted noun seen this often or less teaches what unknown words look like.


class Unit(NamedTuple):
    surface: str
    lemma: str
    kind: str  # A key of `Readings.of`, or else a piece that never has Hanja.
    ending: str  # The tag of a morpheme fused to its end, as in 했 or 난.
    after_space: bool


class UnitMaker:
    """Joins the compounds that the sources list, and divides the nouns that they do not."""

    def __init__(self, readings: Readings, paragraphs: list[list[Piece]]) -> None:
        self._readings = readings
        self._counts = Counter(
            (piece.surface, piece.first_tag)
            for paragraph in paragraphs
            for piece in paragraph
            if piece.first_tag in ("NNG", "NNP")
        )
        self._known_units = cache(self._units)

    def units(self, paragraph: list[Piece]) -> list[Unit]:
        pieces = list(self._joined(paragraph))
        units: list[Unit] = []
        for before, piece, after in zip([None, *pieces], pieces, [*pieces[1:], None], strict=False):
            units += self._known_units(piece, _kind(before, piece, after))
        return units

    def _units(self, piece: Piece, kind: str) -> list[Unit]:
        surface = piece.surface
        if not HANGUL_WORD.fullmatch(surface):
            return list(_characters(piece))
        ending = piece.last_tag if piece.last_tag != piece.first_tag else ""
        parts = [(surface, kind)]
        if kind in NOUN_KINDS and not ending and len(surface) > 1:
            parts = self._noun_parts(surface, kind)
        if len(parts) == 1:
            return [Unit(surface, piece.lemma, kind, ending, piece.after_space)]
        return [
            Unit(part, part, part_kind, "", piece.after_space and number == 0)
            for number, (part, part_kind) in enumerate(parts)
        ]

    def _joined(self, pieces: list[Piece]) -> Iterator[Piece]:
        start = 0
        while start < len(pieces):
            best, stop, word = pieces[start], start + 1, ""
            for end, piece in enumerate(pieces[start : start + 5], start + 1):
                if piece.last_tag not in _COMPOUNDING_TAGS or (word and piece.after_space):
                    break
                word += piece.surface
                if end > start + 1 and self._is_compound(word, pieces[start]):
                    tag = "NNP" if pieces[start].first_tag == "NNP" else "NNG"
                    best, stop = Piece(word, word, tag, tag, best.after_space), end
            yield best
            start = stop

    def _is_compound(self, word: str, first: Piece) -> bool:
        if first.first_tag in ("NNB", "NR", "XSN"):  # 1명당 is not 明堂.
            return False
        return (
            word in self._readings.dictionary if len(word) == 2 else self._readings.is_known(word)
        )

    def _noun_parts(self, word: str, kind: str) -> list[tuple[str, str]]:
        if self._readings.of(word, kind):
            return [(word, kind)]
        is_name = kind == "proper" and len(word) == 3 and word[0] in _SURNAMES
        is_place = word[-1] in _PLACE_SUFFIXES and self._part_kind(word[:-1]) == "proper"
        if (not is_name or is_place) and (parts := self._divide(word)):
            return parts
        if self._counts[word, "NNG"] + self._counts[word, "NNP"] > _RARE:
            return [(word, kind)]
        if is_name:
            return list(zip(word, ("surname", "name-start", "name-end"), strict=True))
        kinds = ["unknown-start", *["unknown"] * (len(word) - 2), "unknown-end"]
        return list(zip(word, kinds, strict=True))

    def _divide(self, word: str) -> list[tuple[str, str]]:
        """The fewest well-attested words and suffixes that make up `word`, if any do."""
        best: dict[int, list[tuple[str, str]]] = {0: []}
        for end in range(2, len(word) + 1):
            options = [
                [*best[start], (part, kind)]
                for start in range(end - 1)
                if start in best and (part := word[start:end]) != word
                if (kind := self._part_kind(part))
            ]
            if end - 1 in best and self._readings.is_suffix(word[end - 1]):
                stem, kind = best[end - 1][-1]
                if self._is_sino_korean(stem, kind) and (len(stem) > 1 or end > 4):
                    suffix = "name-suffix" if kind == "proper" else "suffix"
                    options.append([*best[end - 1], (word[end - 1], suffix)])
            if options:
                best[end] = min(options, key=len)
        parts = best.get(len(word), [])
        return parts if any(self._is_sino_korean(*part) for part in parts) else []

    def _part_kind(self, word: str) -> str:
        """The kind of a word that is safe to look for inside others; otherwise ""."""
        as_noun, as_name = self._counts[word, "NNG"], self._counts[word, "NNP"]
        if as_name >= max(as_noun, 5):  # Foreign names are full of short foreign names.
            is_safe = self._is_sino_korean(word, "proper") or (
                len(word) > 2 and not self._divide(word)
            )
            return "proper" if is_safe else ""
        if any(role == "noun" for role, _ in self._readings.dictionary.get(word, ())):
            return "noun"
        return "noun" if as_noun >= 5 and self._readings.is_known(word) else ""

    def _is_sino_korean(self, word: str, kind: str) -> bool:
        shares = self._readings.of(word, kind)
        return bool(shares) and shares.get(word, 0) < 0.2


def _kind(before: Piece | None, piece: Piece, after: Piece | None) -> str:
    tag = piece.first_tag
    kind = _WORD_KINDS.get(tag, "J" if tag.startswith("J") else tag)
    next_tag = after.first_tag if after and not after.after_space else ""
    last_tag = before.last_tag if before else ""
    is_short = len(piece.surface) == 1
    if tag in ("NNG", "NNP", "XR") and next_tag in ("XSV", "XSA"):
        return "verb-root" if next_tag == "XSV" else "adjective-root"
    if last_tag in ("SN", "NR") and (tag == "NNB" or (tag in ("NNG", "XSN") and is_short)):
        return "counter"
    if kind in ("noun", "proper") and is_short:
        if last_tag in _COMPOUNDING_TAGS - {"XPN"} and not piece.after_space:
            return "name-suffix" if last_tag == "NNP" else "suffix"
        if kind == "proper":
            return "initial"
        is_prefix = after and next_tag in ("NNG", "NNP") and len(after.surface) > 1
        return "prefix" if is_prefix else "short"
    return kind


def _characters(piece: Piece) -> Iterator[Unit]:
    """Digits, letters and punctuation are listed one character at a time."""
    after_space = piece.after_space
    for character in piece.surface:
        if character.isspace() or character == "_":
            after_space = True
            continue
        if character.isdigit():
            kind = "digit"
        elif HANGUL_WORD.match(character):
            kind = "unknown"
        else:
            kind = "letter" if character.isalpha() else "sign"
        yield Unit(character, character, kind, "", after_space)
        after_space = False
