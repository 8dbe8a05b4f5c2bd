"""Count the lexicon on text that Kiwi has analysed, and give its words their first vectors."""

from collections import Counter
from collections.abc import Iterator

from gensim_hanja.hanja.lexicon import Lexicon
from gensim_hanja.hanja.reader import WordReader
from tools.lexicon import context, entries, vectors
from tools.lexicon.analysis import analyse
from tools.lexicon.frequencies import frequency_factors, reweighted
from tools.lexicon.grammar import Grammar
from tools.lexicon.homographs import Homographs
from tools.lexicon.materials import Materials
from tools.lexicon.meanings import Meanings
from tools.lexicon.observations import observe
from tools.lexicon.units import UnitMaker


def count_lexicon(materials: Materials) -> tuple[Lexicon, vectors.Vocabulary]:
    readings, characters = materials.readings, materials.characters
    texts = {
        "wiki": materials.counted_wikipedia(),
        "press": list(materials.paragraphs("press", 4)),
        "reviews": list(materials.paragraphs("reviews", 4)),
        "kaist": list(materials.paragraphs("kaist")),
        "examples": materials.example_texts(),
    }
    analysed = materials.cached("analysis", lambda: analyse(texts))
    unit_paragraphs = list(map(UnitMaker(readings, analysed).units, analysed))
    units = Counter(unit for paragraph in unit_paragraphs for unit in paragraph)
    grammar = Grammar(units)
    transitions, first_word = grammar.transitions(unit_paragraphs), grammar.roles().first_word
    everything = (paragraph for genre in texts.values() for paragraph in genre)
    attested = entries.attested_words(everything, readings)
    counts = entries.count_entries(units, attested, readings, grammar)
    draft = entries.make_entries(counts, readings)
    reader = WordReader(entries.pack(draft, transitions, grammar, characters))

    words = vectors.entry_words(draft, units, grammar)
    trained = materials.cached(
        "vectors", lambda: vectors.train_vectors(_vector_text(texts, materials), reader, words)
    )
    homographs = Homographs(draft)
    vocabulary = vectors.make_vocabulary(draft, words, trained, first_word)
    model = context.blank_model(vocabulary, homographs)
    seen = observe(materials, reader, model, homographs)
    meanings = Meanings(readings, reader, vocabulary).of(homographs.numbers)
    dense = context.dense_scores(model, seen, vocabulary, meanings)
    factors = frequency_factors(model, dense, seen.corpus, homographs)
    corrections = {
        sense: factors[number]
        for sense, number in homographs.numbers.items()
        if sense[0] not in readings.corrected
    }

    final = entries.make_entries(reweighted(counts, corrections), readings)
    words = vectors.entry_words(final, units, grammar)
    lexicon = entries.pack(final, transitions, grammar, characters)
    return lexicon, vectors.make_vocabulary(final, words, trained, first_word)


def _vector_text(texts: dict[str, list[str]], materials: Materials) -> Iterator[str]:
    """Everyday language is scarce in the corpora, so the dictionary's comes twice."""
    headwords = materials.sources.dictionary()
    definitions = [f"{h.word} {text}" for h in headwords for text in h.definitions if text]
    for genres in (["wiki"], ["press", "reviews", "kaist"]):
        for genre in [*genres, "examples"]:
            yield from texts[genre]
        yield from definitions
