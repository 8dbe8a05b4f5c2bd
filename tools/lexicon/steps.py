"""The steps of the build. Each reads the files of earlier ones from its output folder."""

from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from gensim_hanja.hanja._context import Chooser
from gensim_hanja.hanja.context import ContextModel
from gensim_hanja.hanja.reader import WordReader
from tools.lexicon import context as contexts
from tools.lexicon.articles import SPLITS
from tools.lexicon.counting import count_lexicon
from tools.lexicon.everyday import everyday_flags
from tools.lexicon.gold import write_gold
from tools.lexicon.homographs import Homographs
from tools.lexicon.materials import Materials
from tools.lexicon.meanings import Meanings
from tools.lexicon.names import collect_names, count_votes
from tools.lexicon.observations import observe
from tools.lexicon.sounds import learn_sounds, listed_spellings, running_spellings
from tools.lexicon.vectors import Vocabulary


def lexicon(materials: Materials, folder: Path) -> None:
    """lexicon.npz and chinese.txt, and a context.npz that holds only word vectors."""
    counted, vocabulary = count_lexicon(materials)
    _save(folder / "lexicon.npz", counted)
    _save(folder / "context.npz", contexts.blank_model(vocabulary, Homographs(counted.entries())))
    (folder / "chinese.txt").write_text(materials.characters.chinese_table(), "utf-8")


def context(materials: Materials, folder: Path) -> None:
    """context.npz, starting from the word vectors that it holds."""
    reader, start = _reader(folder), _model(folder)
    entries, first_word = reader.lexicon.entries(), reader.lexicon.class_of.first_word
    homographs = Homographs(entries)
    vocabulary = Vocabulary(
        entries, start.words, start.word_vectors, start.word_weights, first_word
    )
    blank = contexts.blank_model(vocabulary, homographs)
    seen = observe(materials, reader, blank, homographs)
    model = materials.cached("encoder", lambda: contexts.with_encoder(blank, seen))
    meanings = Meanings(materials.readings, reader, vocabulary).of(homographs.numbers)
    dense = contexts.dense_scores(model, seen, vocabulary, meanings)
    model = contexts.with_senses(model, dense, seen, homographs)
    everyday = everyday_flags(entries, materials.readings)
    _save(folder / "context.npz", replace(model, everyday=everyday))


def sounds(materials: Materials, folder: Path) -> None:
    """sounds.npz."""
    reader, readings = _reader(folder), materials.readings
    texts = chain(
        materials.example_texts()[::3],
        materials.paragraphs("kaist"),
        materials.paragraphs("press", 60),
        materials.paragraphs("wiki", 200),
    )
    spellings = listed_spellings(readings, materials.glossed("train"))
    spellings += running_spellings(texts, Chooser(reader, _model(folder)))
    _save(folder / "sounds.npz", learn_sounds(spellings, readings, materials.characters, reader))


def names(materials: Materials, folder: Path) -> None:
    """names.npz."""
    reader, characters = _reader(folder), materials.characters
    articles = materials.glossed_articles("train")
    votes = count_votes([text.words(characters) for text in article] for article in articles)
    _save(folder / "names.npz", collect_names(votes, materials.readings, reader))


def gold(materials: Materials, folder: Path) -> None:
    """glosses-test.jsonl and glosses-dev.jsonl in the cache, for benchmarks/tagger.py."""
    for split in SPLITS:
        path = materials.cache / f"glosses-{split}.jsonl"
        write_gold(path, materials.glossed(split), materials.characters)


STEPS = {step.__name__: step for step in (lexicon, context, sounds, names, gold)}


def _reader(folder: Path) -> WordReader:
    with np.load(folder / "lexicon.npz") as arrays:
        return WordReader.from_arrays(dict(arrays))


def _model(folder: Path) -> ContextModel:
    with np.load(folder / "context.npz") as arrays:
        return ContextModel(**arrays)


def _save(path: Path, arrays: Any) -> None:
    np.savez_compressed(path, **vars(arrays))
