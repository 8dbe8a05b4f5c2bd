"""The encoder's alphabet, and the n-grams that get a row."""

import random
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import batched, chain

import numpy as np

from gensim_hanja._core.keyindex import KeyIndex
from gensim_hanja._core.script import HANJA_RUN
from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.vectors.encoder._cutting import Kind, Shape
from gensim_hanja.vectors.encoder.alphabet import Alphabet, ngram_keys, shapes_of
from gensim_hanja.vectors.encoder.features import SHAPES, Features
from tools.encoder.material import Material
from tools.sources import Document

SPARE_ROWS = 8192
# These say something; other punctuation, and the bullets of lists, only part words.
_TELLING = "?!~^;%+#&$₩♥♡★☆♪"
# How much an n-gram's count is worth. The start of a word is its stem.
_WORTH = dict.fromkeys(Shape, 1.0) | {
    Shape.ONE: 8.0,
    Shape.ASIDE: 2.0,
    Shape.TWO: 2.0,
    Shape.FIRST_TWO: 2.0,
    Shape.THREE: 0.4,
    Shape.FIRST_FOUR: 0.5,
    Shape.LAST_TWO: 0.2,
    Shape.ACROSS: 0.15,
}


def make_alphabet() -> Alphabet:
    reader = WordReader.default()
    return Alphabet(np.array([_entry(chr(c), reader) for c in range(0x10000)], np.uint16).T.copy())


def _entry(character: str, reader: WordReader) -> tuple[int, int, int]:
    """The character's kind, its letter, and its letter at the start of a word."""
    if "ㄱ" <= character <= "ㅣ":
        return Kind.JAMO, ord(character), ord(character)
    if HANJA_RUN.match(character):
        inside = (reader.hangul("大" + character) or character)[-1]
        return Kind.SYLLABLE, ord(inside), ord(reader.hangul(character) or character)
    folded = unicodedata.normalize("NFKC", character).lower()
    letter = folded if len(folded) == 1 and ord(folded) < 0x10000 else character
    category = unicodedata.category(letter)
    if character in "ㆍ\u3164\u200b":  # A middle dot, a filler and a space without width.
        kind = Kind.SPACE
    elif category in ("Cf", "Mn", "Me"):
        kind = Kind.SILENT
    elif category == "Nd":
        kind = Kind.DIGIT if character.isdecimal() else Kind.SPACE
    elif category in ("Ll", "Lu", "Lt"):
        kind = Kind.ALPHABETIC
    elif category in ("Lo", "Lm", "Mc"):
        kind = Kind.SYLLABLE
    else:
        kind = Kind.SYMBOL if letter in _TELLING or "\u2600" <= letter <= "\u27bf" else Kind.SPACE
    return kind, ord(letter), ord(letter)


def weighted_genres(material: Material) -> list[tuple[Sequence[str], float]]:
    """Samples of each register. Everyday language weighs far more than its share of the text."""

    def some(documents: list[Document], count: int) -> list[str]:
        texts = [text for document in documents for text in document.paragraphs]
        return random.Random(0).sample(texts, min(count, len(texts)))

    entries = (chain([e.word] * 3, e.definitions, *e.examples) for e in material.entries)
    pairs = chain(material.entailments, *material.similarity.values())
    return [
        (some(material.articles, 120_000), 0.25),
        (some(material.releases, 60_000) + material.other_prose, 0.15),
        (list(chain.from_iterable(material.films))[::2], 0.2),
        (list(chain.from_iterable(entries)), 0.25),
        (material.spoken, 0.06),
        ([text for pair in pairs for text in pair[:2]], 0.09),
    ]


def choose_features(
    alphabet: Alphabet, genres: Iterable[tuple[Sequence[str], float]], rows: int
) -> tuple[Features, np.ndarray]:
    """The most useful n-grams of some weighted genres, and each row's share of all n-grams."""
    index, shares = KeyIndex(), np.zeros(0)
    for texts, weight in genres:
        batches = batched(texts, 5000, strict=False)
        ids = [index.add(ngram_keys(alphabet.letters(part), SHAPES).values) for part in batches]
        counts = np.bincount(np.concatenate(ids), minlength=len(index))
        # One sighting in a small genre would outweigh many in a large one.
        share = weight * np.maximum(counts - 1.5, 0) / counts.sum()
        shares = np.pad(shares, (0, len(index) - len(shares))) + share
    worth = np.array([_WORTH[shape] for shape in Shape])[shapes_of(index.keys)]
    kept = np.argsort(-shares * worth, kind="stable")[: rows - SPARE_ROWS]
    kept_shares = shares[kept] / shares.sum()
    spare_shares = np.full(SPARE_ROWS, np.median(kept_shares))
    return Features(index.keys[kept], SPARE_ROWS), np.concatenate([kept_shares, spare_shares])
