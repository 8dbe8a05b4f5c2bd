"""Train the context model for a lexicon."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gensim_hanja.hanja._surroundings import Describer
from gensim_hanja.hanja.context import ContextModel, Scales
from gensim_hanja.hanja.lexicon import COST_UNITS_PER_NAT
from tools.lexicon.cues import Choices, fit_cues, shares
from tools.lexicon.homographs import Homographs
from tools.lexicon.observations import Observations, ranks
from tools.lexicon.residuals import fit_residuals
from tools.lexicon.senses import Dense, Examples, Source, View, learn_dense
from tools.lexicon.vectors import Vocabulary

_SOURCES = {
    "examples": Source(1, 30),
    "definitions": Source(0.5, 4),
    "glosses": Source(0.2, 4),
    "compounds": Source(0.3, 6),
}
_TOPIC, _LOCAL, _NEIGHBOURS = (2, 0.33, 0.9), (3, 0.2, 0.3), (2, 0.13, 0.9)  # The fields of `View`.
_NEIGHBOUR_DIMENSIONS = 48
_POOL_WORDS, _POOL_OCCURRENCES = 5000, 60
# Grammar is trusted more than the estimates of a sense's frequency.
_SCALES = Scales(word=0, hidden=0, local=0, cue=1 / 16, class_cost=0.65, rank_cost=0.45)
# Labelled examples favour rare senses. In running text, the lexicon's costs deserve more weight.
_IN_USE = {"class_cost": 1.3, "rank_cost": 0.6}
_GUESSES, _GUESS_WEIGHT = 200, 0.1  # Unlabelled occurrences of each homograph that teach cues.
# Cues are fitted as if the dense scores were weaker, so that they serve where there is no topic.
_LABELLED_SHARE, _GUESSED_SHARE, _SHARPNESS = 0.7, 0.6, 1.5
_CUE_SHARE, _RESIDUAL_SHARE, _WEAKEST_CUE = 0.8, 0.45, 0.11
_SENSE_LEVELS = 15
_ROWS_AT_ONCE = 50_000


def blank_model(vocabulary: Vocabulary, homographs: Homographs) -> ContextModel:
    """A model that has word vectors and no network, and has learnt nothing about senses."""
    count, dimensions = homographs.count, vocabulary.table.shape[1]
    return ContextModel(
        words=vocabulary.entry_numbers,
        senses=homographs.senses,
        everyday=np.zeros(len(homographs.senses), np.uint8),
        word_vectors=vocabulary.table,
        word_weights=vocabulary.weights,
        shape_vectors=np.zeros((5, 512, 1), np.int8),
        hidden_weights=np.zeros((0, 5 + 3 * dimensions), np.int8),
        hidden_biases=np.zeros(0, np.int32),
        local_weights=np.zeros((0, 0), np.int8),
        sense_vectors=np.zeros((count, dimensions + 2 * _NEIGHBOUR_DIMENSIONS), np.int8),
        sense_scales=np.zeros(count, np.float32),
        sense_biases=np.zeros(count, np.float32),
        cue_offsets=np.zeros(count + 1, np.int32),
        cue_keys=np.zeros(0, np.uint32),
        cue_weights=np.zeros(0, np.int8),
        scales=np.array(_SCALES._replace(word=vocabulary.scale), np.float32),
    )


def with_encoder(model: ContextModel, seen: Observations) -> ContextModel:
    from tools.lexicon.encoder import train_encoder

    # Everyday language is scarce in the corpora, so the dictionary's comes twice.
    sets = [seen.corpus, seen.examples, seen.examples]
    words = model.words[np.concatenate([found["entry"] for found in sets])]
    has_vector = (words > 0) & (words < len(model.word_vectors))
    surroundings = np.concatenate([found["around"] for found in sets])
    return train_encoder(model, surroundings[has_vector], words[has_vector])


def dense_scores(
    model: ContextModel, seen: Observations, vocabulary: Vocabulary, meanings: np.ndarray
) -> Dense:
    describer = Describer(model)
    words = model.words[seen.corpus["entry"]]
    counts = np.bincount(words, minlength=len(model.word_vectors))[: len(model.word_vectors)]
    common = (np.flatnonzero(counts[1:] >= _POOL_OCCURRENCES) + 1)[:_POOL_WORDS]
    rows = np.flatnonzero(np.isin(words, common) & (ranks(words) < _POOL_OCCURRENCES))
    rows = rows[np.argsort(words[rows], kind="stable")]
    pool = describer.features(seen.corpus["around"][rows])
    labelled = {
        name: Examples(describer.features(found["around"]), senses, _SOURCES[name])
        for name, (found, senses) in seen.labelled.items()
    }
    edges = np.cumsum([0, model.word_vectors.shape[1], len(model.local_weights)]).tolist()
    bounds = zip(edges, [*edges[1:], describer.n_features], strict=True)
    views = [
        View(slice(start, stop), *settings)
        for (start, stop), settings in zip(bounds, (_TOPIC, _LOCAL, _NEIGHBOURS), strict=True)
        if start < stop
    ]
    pool = pool.reshape(len(common), _POOL_OCCURRENCES, -1)
    return learn_dense(views, pool, vocabulary.unit_vectors[common], meanings, labelled)


def scored(
    model: ContextModel, dense: Dense, occurrences: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
    """In batches, for each reading of each homograph: occurrence, sense, score and log prior."""
    describer, scales = Describer(model), model.scale_of
    ambiguous = np.flatnonzero(occurrences["choices"]["count"] > 1)
    for batch in np.array_split(ambiguous, len(ambiguous) // _ROWS_AT_ONCE + 1):
        choices = occurrences["choices"][batch]
        on_offer = np.arange(choices["entries"].shape[1]) < choices["count"][:, None]
        rows, senses = on_offer.nonzero()[0], model.senses[choices["entries"][on_offer]]
        features = describer.features(occurrences["around"][batch])
        scores = np.vecdot(features[rows], dense.vectors[senses]) + dense.biases[senses]
        costs = (
            scales.class_cost * choices["class_costs"] + scales.rank_cost * choices["rank_costs"]
        )
        yield batch[rows], senses, scores, -costs[on_offer] / COST_UNITS_PER_NAT


def with_senses(
    model: ContextModel, dense: Dense, seen: Observations, homographs: Homographs
) -> ContextModel:
    """The model with its dense scores rounded, and corrections fitted to what those leave over."""
    labelled, features = zip(*_labelled_choices(model, dense, seen), strict=True)
    extra_vectors, extra_biases = fit_residuals(
        Choices.joined(labelled), np.vstack(features), homographs.count
    )
    guessed = _guessed(model, dense, seen, homographs)
    senses, keys, weights = fit_cues(Choices.joined([*labelled, *guessed]))
    # Both corrections explain the same errors, so neither counts in full.
    weights *= _CUE_SHARE
    vectors = dense.vectors + _RESIDUAL_SHARE * extra_vectors
    strong = np.abs(weights) >= _WEAKEST_CUE
    first_senses = np.zeros(homographs.count, int)
    first_senses[homographs.senses] = homographs.groups
    # Only differences between readings matter, and a row of zeros takes no room on disk.
    vectors = vectors - vectors[first_senses]
    scales = np.maximum(np.abs(vectors).max(axis=1), 1e-9) / _SENSE_LEVELS
    return replace(
        model,
        sense_vectors=np.rint(vectors / scales[:, None]).astype(np.int8),
        sense_scales=scales.astype(np.float32),
        sense_biases=(dense.biases + _RESIDUAL_SHARE * extra_biases).astype(np.float32),
        cue_offsets=np.searchsorted(senses[strong], np.arange(homographs.count + 1)).astype(
            np.int32
        ),
        scales=np.array(model.scale_of._replace(**_IN_USE), np.float32),
        cue_keys=keys[strong],
        cue_weights=np.rint(weights[strong] / model.scale_of.cue).clip(-127, 127).astype(np.int8),
    )


def _labelled_choices(
    model: ContextModel, dense: Dense, seen: Observations
) -> Iterator[tuple[Choices, np.ndarray]]:
    """With the features of each row."""
    for name, (found, labels) in seen.labelled.items():
        features = Describer(model).features(found["around"])
        for rows, senses, scores, priors in scored(model, dense, found):
            is_right = senses == labels[rows]
            scores = np.where(is_right, dense.left_out[name][rows], scores)
            weights = _SOURCES[name].weight * np.isin(rows, rows[is_right])
            cues, is_first = found["around"]["cues"][rows], np.diff(rows, prepend=-1) > 0
            scores = _LABELLED_SHARE * scores + priors
            yield Choices(is_first, senses, cues, scores, is_right, weights), features[rows]


def _guessed(
    model: ContextModel, dense: Dense, seen: Observations, homographs: Homographs
) -> Iterator[Choices]:
    for everything in (seen.corpus, seen.examples):
        found = everything[ranks(homographs.groups[everything["entry"]]) < _GUESSES]
        for rows, senses, scores, priors in scored(model, dense, found):
            cues, is_first = found["around"]["cues"][rows], np.diff(rows, prepend=-1) > 0
            targets = shares(_SHARPNESS * (scores + priors), is_first)
            weights = np.full(len(rows), _GUESS_WEIGHT)
            yield Choices(
                is_first, senses, cues, _GUESSED_SHARE * scores + priors, targets, weights
            )
