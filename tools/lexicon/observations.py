"""Gather the contexts that the context model learns from."""

from typing import NamedTuple

import numpy as np

from gensim_hanja.hanja._context import Chooser
from gensim_hanja.hanja.context import ContextModel
from gensim_hanja.hanja.reader import WordReader
from tools.lexicon.homographs import Homographs, Seen, compounds, definitions, sample
from tools.lexicon.materials import Materials

_OF_A_HOMOGRAPH, _OF_ANOTHER_NOUN = 1500, 250


class Observations(NamedTuple):
    labelled: dict[str, Seen]
    corpus: np.ndarray  # Occurrences of homographs and other nouns in running text.
    examples: np.ndarray  # The same in the dictionary's examples, which favour no sense.


def observe(
    materials: Materials, reader: WordReader, model: ContextModel, homographs: Homographs
) -> Observations:
    chooser, lexicon = Chooser(reader, model), reader.lexicon
    rows = {
        "examples": materials.examples(),
        "definitions": definitions(materials.readings, homographs),
        "glosses": materials.glossed_words("train"),
        "compounds": compounds(materials.readings, homographs),
    }
    labelled = {
        name: homographs.labelled(chooser, found, materials.characters)
        for name, found in rows.items()
    }
    n_words, words = len(model.word_vectors), model.words.astype(np.int32)
    is_noun = (lexicon.classes >= lexicon.class_of.first_word) & (words > 0) & (words < n_words)
    groups = np.where(homographs.groups, homographs.groups, is_noun * (homographs.count + words))
    quotas = np.repeat([_OF_A_HOMOGRAPH, _OF_ANOTHER_NOUN], [homographs.count, n_words])
    return Observations(
        labelled,
        sample(chooser, materials.running_text(), groups, quotas),
        sample(chooser, materials.example_texts(), groups, quotas // 2),
    )


def ranks(groups: np.ndarray) -> np.ndarray:
    """How many earlier items are in the same group as each."""
    order = np.argsort(groups, kind="stable")
    found = np.empty(len(groups), np.intp)
    found[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return found
