"""Rebuild the lemmatizer's data. Kiwi labels 8 million words first, which the cache keeps."""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from gensim_hanja.hanja._lemma_readings import MAX_WORD_LENGTH, Readings
from gensim_hanja.hanja.lemma_tables import PARTS_OF_SPEECH, LemmaTables
from gensim_hanja.hanja.lexicon import DATA
from tools.lemmas import labels
from tools.lemmas.corrections import dictionary_examples, respelt_pieces, restore_dropped_stems
from tools.lemmas.lexicon import build_tables
from tools.lemmas.pieces import Piece, lemma_of
from tools.lemmas.ranking import Answer, context_weights, word_weights
from tools.sources import Headword, Sources, add_source_arguments

_ALONE = 0.03  # The share of words that are also shown alone, as a query is.
_READY = 80_000
_LEAST_WEIGHT = 1.5  # Smaller ones are noise, and zeros pack well.
_EXAMPLE = 3.0  # What a label of the dictionary's editors counts for, beside one of Kiwi's.

type Sentences = list[tuple[float, list[labels.Labelled | None]]]


def read_labels(sources: Sources, cache) -> tuple[Counter[labels.Labelled], Sentences]:
    """What each analysis of a word counts for, and a sample of the sentences."""
    counts: Counter[labels.Labelled] = Counter()
    distinct: dict[labels.Labelled | None, labels.Labelled | None] = {}
    sample, generator = [], random.Random(0)
    for genre, weight in labels.GENRES.items():
        seen: Counter[labels.Labelled | None] = Counter()
        for words in labels.sentences(sources, genre, cache):
            words = [distinct.setdefault(word, word) for word in words]
            seen.update(words)
            if generator.random() < weight:
                sample.append((max(weight, 1), words))
        for word, count in seen.items():
            if word and len(word[0]) <= MAX_WORD_LENGTH:
                counts[word] += count * weight
    return counts, sample


def train(
    counts: Mapping[labels.Labelled, float], sample: Sentences, headwords: list[Headword]
) -> LemmaTables:
    divided: Counter[tuple[Piece, ...]] = Counter()
    answers: dict[str, Counter[Answer]] = defaultdict(Counter)
    answer_of, listed = {}, {headword.word for headword in headwords}
    usual = {word[0]: word for word in sorted(counts, key=counts.__getitem__)}
    for word, count in counts.items():
        pieces = respelt_pieces(word, usual, listed)
        divided[tuple(pieces)] += count
        answer_of[word] = word[0], lemma_of(word[0], pieces)
        answers[word[0]][answer_of[word][1]] += count
    doubted = restore_dropped_stems(answers)
    answer_of |= {word: (word[0], None) for word in answer_of if word[0] in doubted}
    tables = build_tables(divided, headwords)

    extra = list(_alone(answers))
    extra += [(_EXAMPLE, words) for words in dictionary_examples(headwords, Readings(tables))]
    for count, words in extra:
        for word, answer in filter(None, words):
            if answer:
                answers[word][answer] += min(count, 0.5) if len(words) > 1 else count
    weights = word_weights(Readings(tables), answers)
    tables = replace(tables, weights=_rounded(weights))
    sentences = [(count, list(map(answer_of.get, words))) for count, words in sample]
    weights += context_weights(Readings(tables), sentences + extra)
    return with_ready_words(replace(tables, weights=_rounded(weights)), counts)


def with_ready_words(tables: LemmaTables, counts: Mapping[labels.Labelled, float]) -> LemmaTables:
    totals: Counter[str] = Counter()
    for (word, _), count in counts.items():
        if min(word) >= "가":
            totals[word] += count
    commonest = [word for word, _ in totals.most_common(_READY)]
    return replace(tables, **Readings(tables).made_ready(commonest))


def _alone(answers: Mapping[str, Counter[Answer]]) -> Iterator[tuple[float, list]]:
    """A word without context is likelier a noun or a dictionary form than it is in a sentence."""
    lemmas: Counter[Answer] = Counter()
    for word, counts in answers.items():
        lemmas.update(counts)
        yield from ((n * _ALONE, [(word, answer)]) for answer, n in counts.items() if n >= 10)
    for (lemma, part), count in lemmas.items():
        if count >= 3 and PARTS_OF_SPEECH[part] in ("noun", "verb", "adjective", "adverb"):
            yield min(count * 4 * _ALONE, 50) + 0.2, [(lemma, (lemma, part))]


def _rounded(weights: np.ndarray) -> np.ndarray:
    return np.where(abs(weights) < _LEAST_WEIGHT, 0, weights).round().clip(-127, 127).astype("i1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_source_arguments(parser)
    options = parser.parse_args()
    sources = Sources(options.repositories, options.data, options.cache)
    (cache := options.cache / "lemmas").mkdir(exist_ok=True)
    tables = train(*read_labels(sources, cache), sources.dictionary())
    np.savez_compressed(DATA / "lemmas.npz", **tables.to_arrays())


if __name__ == "__main__":
    main()
