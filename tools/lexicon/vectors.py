"""Number the words that serve as context, and give the content words vectors."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from gensim_hanja.hanja.lexicon import Entry
from gensim_hanja.hanja.reader import WordReader
from tools.lexicon.grammar import Grammar
from tools.lexicon.units import Unit

DIMENSIONS = 128
_CONTENT_KINDS = {"noun", "proper", "verb-root", "adjective-root", "verb", "adjective", "adverb"}
_CONTENT_KINDS |= {"short", "prefix", "suffix", "counter", "numeral", "initial", "name-suffix"}
_FUNCTION_MARK = "+"
_CONTENT_WORDS = 40_000
_SMOOTHING = 1e-3  # A word with this share of the text counts half (Arora et al. 2017).


def entry_words(entries: list[Entry], units: Counter[Unit], grammar: Grammar) -> list[str]:
    """The word that each entry is a form of: 치다 for 쳤, +를 for the particle 를."""
    lemmas: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    for unit, count in units.items():
        word_class = grammar.class_of(unit.surface, unit.kind, unit.ending)
        lemmas[unit.surface, word_class][unit.lemma] += count
    words = []
    for surface, _, word_class, _ in entries:
        kind = grammar.keys[word_class][0]
        if kind in ("verb", "adjective"):
            seen = lemmas.get((surface, word_class), Counter([surface]))
            words.append(seen.most_common(1)[0][0] + "다")
        elif kind in _CONTENT_KINDS:
            words.append(surface)
        elif kind in ("digit", "letter") or kind.startswith(("unknown", "name", "surname")):
            words.append(_FUNCTION_MARK + kind)
        else:
            words.append(_FUNCTION_MARK + surface)
    return words


def is_content(word: str) -> bool:
    return not word.startswith(_FUNCTION_MARK)


def train_vectors(
    paragraphs: Iterable[str], reader: WordReader, words: list[str]
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Skip-gram on the content words: the words by frequency, their counts and their vectors."""
    from gensim.models import Word2Vec

    tokens = np.array([word if is_content(word) else "" for word in [*words, "+"]], object)
    boundary = reader.lexicon.class_of.sentence_boundary
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "words.txt")
        with corpus.open("w", encoding="utf-8") as lines:
            for paragraph in paragraphs:
                entries = reader.search.pieces(paragraph, boundary)[:, 2]
                lines.write(" ".join(filter(None, tokens[entries].tolist())) + "\n")
        vectors = Word2Vec(
            corpus_file=str(corpus),
            vector_size=DIMENSIONS,
            sg=1,
            window=5,
            negative=5,
            sample=5e-5,
            alpha=0.05,
            min_count=8,
            epochs=3,
            workers=1,
        ).wv
    return vectors.index_to_key, vectors.expandos["count"], vectors.vectors


class Vocabulary:
    """The context words: a number for each entry, and vectors for the frequent content words.

    Parameters
    ----------
    entries, entry_numbers
        The lexicon's entries, and the number of the word that each is a form of.
    vectors, weights : ndarray
        For each content word, from number 0, its direction and its weight in a topic.
    first_word : int
        Lower classes hold verb stems.
    """

    def __init__(
        self,
        entries: list[Entry],
        entry_numbers: np.ndarray,
        vectors: np.ndarray,
        weights: np.ndarray,
        first_word: int,
    ) -> None:
        self.entry_numbers, self.weights = entry_numbers, weights.astype(np.float32)
        norms = np.linalg.norm(vectors.astype(np.float32), axis=1, keepdims=True)
        self.unit_vectors = vectors / np.maximum(norms, 1e-9)
        self.scale = float(np.abs(self.unit_vectors).max()) / 63
        self.table = np.rint(self.unit_vectors / self.scale).astype(np.int8)
        # Rare compounds share the number of their last part, so the shortest entry names a word.
        names: dict[int, str] = {}
        for entry, number in sorted(
            zip(entries, entry_numbers.tolist(), strict=True), key=lambda pair: len(pair[0].surface)
        ):
            if 0 < number < len(vectors):
                names.setdefault(number, entry.surface + "다" * (entry.word_class < first_word))
        self.numbers = {name: number for number, name in names.items()}


def make_vocabulary(
    entries: list[Entry],
    words: list[str],
    trained: tuple[list[str], np.ndarray, np.ndarray],
    first_word: int,
) -> Vocabulary:
    """Number the `entry_words`, given the result of `train_vectors`."""
    keys, counts, vectors = trained
    centred = vectors - vectors.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True)
    shares = counts / counts.sum()
    # The directions that frequent words differ in come first, where neighbours are cut off.
    _, _, axes = np.linalg.svd(centred * shares[:, None] ** 0.25, full_matrices=False)
    content = keys[:_CONTENT_WORDS]
    function = sorted({word for word in words if not is_content(word)})
    numbers = {word: n for n, word in enumerate([*content, *function][: 2**16 - 1], 1)}
    entry_numbers = [_number(*pair, numbers) for pair in zip(words, entries, strict=True)]
    return Vocabulary(
        entries,
        np.array(entry_numbers, np.uint16),
        np.vstack([np.zeros(DIMENSIONS), centred[: len(content)] @ axes.T]),
        np.append(0, _SMOOTHING / (_SMOOTHING + shares[: len(content)])),
        first_word,
    )


def _number(word: str, entry: Entry, numbers: dict[str, int]) -> int:
    """A rare compound stands for its last part that is a frequent word."""
    parts, end = [word], len(entry.surface)
    for part in reversed(entry.reading.split()):
        if len(part) > 1 and " " in entry.reading:
            parts.append(entry.surface[end - len(part) : end])
        end -= len(part)
    return next((numbers[part] for part in parts if part in numbers), 0)
