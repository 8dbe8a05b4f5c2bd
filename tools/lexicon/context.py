"""Train the context model, and let the corpora correct the lexicon's sense frequencies."""

import random
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from gensim_hanja.evaluation.tagging import Labelled
from gensim_hanja.hanja._context import Chooser
from gensim_hanja.hanja.context import ContextModel
from gensim_hanja.hanja.reader import WordReader
from tools.lexicon.characters import Characters
from tools.lexicon.entries import EntryCounts
from tools.lexicon.homographs import Homographs
from tools.lexicon.meanings import Meanings
from tools.lexicon.readings import Readings
from tools.lexicon.senses import SenseLearner, Senses
from tools.lexicon.vectors import DIMENSIONS, Vocabulary

_NEIGHBOUR_DIMENSIONS = 80
_OCCURRENCES = 250  # Of each homograph, from the corpora.
_CUE_SCALE, _WEAKEST_CUE = 1 / 24, 0.12
# Grammar is trusted more than the estimates of a sense's frequency.
_CLASS_WEIGHT, _FREQUENCY_WEIGHT = 1.1, 0.7


def learn_senses(
    reader: WordReader,
    homographs: Homographs,
    vocabulary: Vocabulary,
    readings: Readings,
    characters: Characters,
    labelled: Mapping[str, list[Labelled]],
    texts: Mapping[str, list[str]],
) -> dict[str, Senses]:
    """Each homograph's model; `labelled` has the keys of `senses.LABELLED`."""
    observer = Chooser(reader, _blank_model(homographs, vocabulary))
    running = [paragraph for genre in texts if genre != "examples" for paragraph in texts[genre]]
    random.Random(0).shuffle(running)
    corpus = homographs.sample(observer, running, _OCCURRENCES)
    examples = homographs.sample(observer, texts["examples"], _OCCURRENCES)
    seen = {
        name: homographs.labelled(observer, rows, characters) for name, rows in labelled.items()
    }
    meanings = Meanings(readings, reader, vocabulary)
    learner = SenseLearner(corpus, vocabulary.vectors)
    return {
        word: learner.learn(
            np.array([meanings.of(word, reading) for reading in choices]),
            {name: found[word] for name, found in seen.items() if word in found},
            corpus.get(word),
            is_frequency_known=word in readings.corrected,
            other_examples=examples.get(word),
        )
        for word, choices in homographs.readings.items()
    }


def reweighted(
    counts: EntryCounts, homographs: Homographs, senses: dict[str, Senses]
) -> EntryCounts:
    """The counts, shared anew among the readings of each surface in each class."""
    scaled: EntryCounts = {}
    before: dict[tuple[str, int], float] = defaultdict(float)
    after: dict[tuple[str, int], float] = defaultdict(float)
    for (surface, reading, word_class), count in counts.items():
        factor = 1.0
        if surface in senses:
            factor = senses[surface].frequency_factors[homographs.readings[surface].index(reading)]
        scaled[surface, reading, word_class] = count * factor
        before[surface, word_class] += count
        after[surface, word_class] += count * factor
    return {key: count * before[key[::2]] / after[key[::2]] for key, count in scaled.items()}


def pack_model(
    senses: dict[str, Senses], homographs: Homographs, vocabulary: Vocabulary
) -> ContextModel:
    blank = _blank_model(homographs, vocabulary)
    vectors = np.zeros(blank.sense_vectors.shape, np.float32)
    biases = np.zeros(homographs.count, np.float32)
    keys, weights = [np.zeros(0)], [np.zeros(0)]
    for word in homographs.readings:
        model, rows = senses[word], homographs.senses_of(word)
        # Only differences between readings matter, and a row of zeros takes no room on disk.
        vectors[rows], biases[rows] = model.vectors - model.vectors[0], model.biases
        cue_weights = model.cue_weights
        if len(cue_weights) == 2:
            cue_weights = cue_weights - cue_weights[0]
        for row in cue_weights:
            strong = np.abs(row) >= _WEAKEST_CUE
            keys.append(model.cue_keys[strong])
            weights.append(np.clip(np.rint(row[strong] / _CUE_SCALE), -127, 127))
    scales = np.maximum(np.abs(vectors).max(axis=1), 1e-9) / 31
    return replace(
        blank,
        sense_vectors=np.rint(vectors / scales[:, None]).astype(np.int8),
        sense_scales=scales,
        sense_biases=biases,
        cue_offsets=np.cumsum([0, *map(len, keys)]).astype(np.int32),
        cue_keys=np.concatenate(keys).astype(np.uint32),
        cue_weights=np.concatenate(weights).astype(np.int8),
        factors=np.array(
            [vocabulary.scale, _CUE_SCALE, _CLASS_WEIGHT, _FREQUENCY_WEIGHT], np.float32
        ),
    )


def _blank_model(homographs: Homographs, vocabulary: Vocabulary) -> ContextModel:
    """A model that has learnt nothing, but describes contexts as the finished one will."""
    count = homographs.count
    return ContextModel(
        words=vocabulary.entry_numbers,
        senses=homographs.senses,
        word_vectors=vocabulary.table,
        sense_vectors=np.zeros((count, DIMENSIONS + 2 * _NEIGHBOUR_DIMENSIONS), np.int8),
        sense_scales=np.zeros(count, np.float32),
        sense_biases=np.zeros(count, np.float32),
        cue_offsets=np.zeros(count + 1, np.int32),
        cue_keys=np.zeros(0, np.uint32),
        cue_weights=np.zeros(0, np.int8),
        factors=np.array([vocabulary.scale, _CUE_SCALE, 1, 1], np.float32),
    )
