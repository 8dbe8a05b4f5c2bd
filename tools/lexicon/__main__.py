"""Rebuild the shipped data: python -m tools.lexicon SOURCES DATA (see docs/tagger.md)."""

import gc
import logging
import pickle
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import click
import numpy as np

from gensim_hanja.hanja.lexicon import DATA
from gensim_hanja.hanja.reader import WordReader
from tools.lexicon import context, entries, sources, vectors
from tools.lexicon.analysis import analyse
from tools.lexicon.characters import Characters
from tools.lexicon.corpora import GENRES, Corpora
from tools.lexicon.glosses import glossed_paragraphs
from tools.lexicon.grammar import Grammar
from tools.lexicon.homographs import Homographs, compounds
from tools.lexicon.readings import Readings
from tools.lexicon.units import UnitMaker
from tools.sources import Headword, read_dictionary

logger = logging.getLogger("lexicon")
Result = TypeVar("Result")
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("packages", metavar="SOURCES", type=_FOLDER)
@click.argument("data", type=_FOLDER)
@click.option("--output", type=_FOLDER, default=DATA, help="Instead of the package's data folder.")
@click.option("--cache", type=_FOLDER, help="Keep the slow steps here; delete a file to redo it.")
@click.option("--hold-out-dev", is_flag=True, help="Leave fold 1 of the examples out, for tuning.")
def main(packages: Path, data: Path, output: Path, cache: Path | None, hold_out_dev: bool) -> None:
    """Build the lexicon and the context model from the Debian SOURCES and the corpora in DATA."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logger.setLevel(logging.INFO)
    gc.disable()  # Millions of long-lived tuples and no cycles.

    def step(name: str, compute: Callable[[], Result]) -> Result:
        logger.info(name)
        if cache is None:
            return compute()
        path = cache / f"{name}.pickle"
        if not path.exists():
            path.write_bytes(pickle.dumps(compute()))
        return pickle.loads(path.read_bytes())

    corpora = Corpora(data)
    headwords = [
        headword._replace(definitions=tuple(corpora.allowed(headword.definitions)))
        for headword in step("dictionary", lambda: read_dictionary(packages))
    ]
    libhangul = sources.read_libhangul(packages)
    origins = "".join(headword.origin for headword in headwords if headword.is_basic)
    characters = Characters(sources.read_unihan(packages), (row[:2] for row in libhangul), origins)
    texts = {genre: corpora.paragraphs(genre) for genre in GENRES}
    glossed = step("glossed", lambda: list(glossed_paragraphs(texts["wiki"], characters)))
    readings = Readings(headwords, libhangul, glossed, characters)

    analysed = [
        pieces for genre in step("analysis", lambda: analyse(texts)).values() for pieces in genre
    ]
    unit_paragraphs = list(map(UnitMaker(readings, analysed).units, analysed))
    units = Counter(unit for paragraph in unit_paragraphs for unit in paragraph)
    grammar = Grammar(units)
    transitions = grammar.transitions(unit_paragraphs)
    everything = [paragraph for genre in texts.values() for paragraph in genre]
    attested = step("attested", lambda: entries.attested_words(everything, readings))
    counts = entries.count_entries(units, attested, readings, grammar)
    draft = entries.make_entries(counts, readings)
    reader = WordReader(entries.pack(draft, transitions, grammar, characters))

    words = vectors.entry_words(draft, units, grammar)
    trained = step(
        "vectors", lambda: vectors.train_vectors(_vector_text(texts, headwords), reader, words)
    )
    logger.info("senses")
    homographs = Homographs(draft)
    labelled = {
        "examples": corpora.examples(with_dev=not hold_out_dev),
        "glosses": glossed,
        "compounds": list(compounds(readings, homographs)),
    }
    vocabulary = vectors.Vocabulary(draft, words, trained)
    senses = context.learn_senses(
        reader, homographs, vocabulary, readings, characters, labelled, texts
    )

    final = entries.make_entries(context.reweighted(counts, homographs, senses), readings)
    vocabulary = vectors.Vocabulary(final, vectors.entry_words(final, units, grammar), trained)
    lexicon = entries.pack(final, transitions, grammar, characters)
    model = context.pack_model(senses, Homographs(final), vocabulary)
    np.savez_compressed(output / "lexicon.npz", **vars(lexicon))
    np.savez_compressed(output / "context.npz", **vars(model))
    (output / "chinese.txt").write_text(characters.chinese_table(), "utf-8")
    logger.info("wrote %d entries and %d senses to %s", len(final), homographs.count - 1, output)


def _vector_text(texts: dict[str, list[str]], headwords: list[Headword]) -> Iterator[str]:
    """Everyday language is scarce in the corpora, so the dictionary's comes twice."""
    definitions = [f"{h.word} {definition}" for h in headwords for definition in h.definitions]
    for genres in (["wiki"], ["press", "reviews", "prose"]):
        for genre in [*genres, "examples"]:
            yield from texts[genre]
        yield from definitions


if __name__ == "__main__":
    main()
