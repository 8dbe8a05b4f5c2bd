"""Draw batches of texts that belong together. The other texts of a batch are the negatives."""

import random
import re
from collections.abc import Callable, Sequence
from itertools import chain

from tools.encoder.material import Material
from tools.sources import Document, Headword

#: A text, its match, and perhaps a text that is close to it but wrong.
Example = Sequence[str]

_LONGEST = 120  # Characters of one side.
_BRACKETED = re.compile(r"\([^()]*\)")
_UNSPACED_SHARE = 0.08


class Lessons:
    """Each public method draws one example, or None where the draw was of no use."""

    def __init__(self, material: Material, seed: int) -> None:
        self._material, self._random = material, random.Random(seed)
        words = {entry.word for entry in material.entries}
        # Most of Wikipedia is on single people, places and matches, and says little about words.
        concepts = [article for article in material.articles if article.title in words]
        self._articles = material.articles + 10 * concepts
        self._wiki = _paragraphs(material.articles) + 5 * _paragraphs(concepts)
        self._press = _paragraphs(material.releases)
        self._reviews = [r for film in material.films for r in film if r.count(" ") >= 3]
        self._films = [film for film in material.films if len(film) > 10]
        self._senses = [sense for entry in material.entries for sense in _senses(entry)]
        self._uses = [(word, said, use) for word, said, uses in self._senses for use in uses]
        sentences = [use for _, _, use in self._uses if use.count(" ") >= 3]
        self._everyday = sentences + material.spoken
        self._usual = {word: said for word, said, _ in reversed(self._senses)}
        scored = chain.from_iterable(material.similarity.values())
        self._alike = [(a, b) for a, b, score in scored if score >= 3.5]

    def batch(self, draw: Callable[["Lessons"], Example | None], size: int) -> list[Sequence[str]]:
        """The columns of `size` examples, no two of which have the same match."""
        examples: dict[str, Example] = {}
        for _ in range(3 * size):
            if (example := draw(self)) and all(example):
                examples[example[1]] = example
                if len(examples) == size:
                    break
        columns = [list(column) for column in zip(*examples.values(), strict=True)]
        for column in columns:  # People leave spaces out.
            for at in self._random.sample(range(len(column)), int(_UNSPACED_SHARE * len(column))):
                column[at] = column[at].replace(" ", "", self._random.randint(1, 8))
        return columns

    def wiki_sentences(self) -> Example | None:
        return self._neighbours(self._pick(self._wiki))

    def wiki_titles(self) -> Example:
        title, paragraphs = self._pick(self._articles)
        text = paragraphs[0] if self._random.random() < 0.6 else self._pick(paragraphs)
        name = title.partition(" (")[0]
        return title, _BRACKETED.sub("", text[: 2 * _LONGEST]).replace(name, "")[:_LONGEST]

    def wiki_words(self) -> Example | None:
        return self._gap(self._pick(self._wiki))

    def press_titles(self) -> Example:
        title, paragraphs = self._pick(self._material.releases)
        return title[:_LONGEST], self._pick(paragraphs[:6])[:_LONGEST]

    def press_words(self) -> Example | None:
        is_press = self._random.random() < 0.7
        return self._gap(self._pick(self._press if is_press else self._material.other_prose))

    def review_halves(self) -> Example:
        return self._halves(self._pick(self._reviews))

    def review_words(self) -> Example | None:
        return self._gap(self._pick(self._reviews))

    def film_reviews(self) -> Example:
        film = self._pick(self._films)
        return self._pick(film), self._pick(film) + " " + self._pick(film)

    def everyday_words(self) -> Example | None:
        return self._gap(self._pick(self._everyday))

    def everyday_halves(self) -> Example:
        return self._halves(self._pick(self._everyday))

    def definitions(self) -> Example:
        word, said, _ = self._pick(self._senses)
        return word, said

    def uses(self) -> Example:
        _, said, use = self._pick(self._uses)
        return use, said

    def forms(self) -> Example | None:
        """A word as an example inflects it, and its definition."""
        word, said, use = self._pick(self._uses)
        stem = word[:-2] if word.endswith("다") and len(word) > 2 else word[:-1] or word
        form = next((form for form in use.split() if form.startswith(stem)), None)
        return form and (form, said if self._random.random() < 0.7 else word)

    def synonyms(self) -> Example:
        first, second = self._pick(self._material.synonyms)
        return first, second if self._random.random() < 0.5 else self._usual.get(second, second)

    def paraphrases(self) -> Example:
        return self._random.sample(self._pick(self._material.paraphrases), 2)

    def intents(self) -> Example:
        return self._pick(self._material.intents)

    def entailments(self) -> Example:
        return self._pick(self._material.entailments)

    def rewordings(self) -> Example:
        return self._pick(self._alike)

    def _pick[Item](self, items: Sequence[Item]) -> Item:
        return items[int(self._random.random() * len(items))]

    def _neighbours(self, paragraph: str) -> Example | None:
        sentences = paragraph.split(". ")
        if len(sentences) < 2:
            return None
        at = self._random.randrange(len(sentences) - 1)
        return sentences[at][-_LONGEST:], ". ".join(sentences[at + 1 : at + 3])[:_LONGEST]

    def _gap(self, text: str) -> Example | None:
        """A word or two, and the words around them."""
        start = int(self._random.random() * max(len(text) - 60, 0))
        words = text[start : start + 80].split()[bool(start) : -1 if len(text) > 80 else None]
        if len(words) < 3:
            return None
        at = int(self._random.random() * len(words))
        end = at + 1 + (self._random.random() < 0.4)
        return " ".join(words[at:end]), " ".join(words[max(at - 5, 0) : at] + words[end : end + 5])

    def _halves(self, text: str) -> Example:
        words = text.split()
        at = int(len(words) * self._random.uniform(0.3, 0.7) + 0.5)
        return " ".join(words[:at]), " ".join(words[at:])


def _paragraphs(documents: list[Document]) -> list[str]:
    """Each paragraph once for every 200 characters."""
    texts = chain.from_iterable(document.paragraphs for document in documents)
    return [text for text in texts for _ in range((len(text) + 140) // 200)]


def _senses(entry: Headword) -> list[tuple[str, str, tuple[str, ...]]]:
    if "-" in entry.word or entry.part_of_speech in ("조사", "어미", "접사"):
        return []
    senses = zip(entry.definitions, entry.examples, strict=True)
    return [(entry.word, said, uses) for said, uses in senses if said]
