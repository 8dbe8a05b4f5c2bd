"""What the steps of the build learn from. No test sentence or held-out article gets past here."""

import logging
import pickle
import random
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import compress, islice
from pathlib import Path

from gensim_hanja.evaluation.tagging import Labelled, fold, read_labelled
from gensim_hanja.hanja.notation import parse_inline
from gensim_hanja.text.reading import read_lines
from tools.lexicon import packages
from tools.lexicon.articles import SPLITS, split_articles
from tools.lexicon.characters import Characters
from tools.lexicon.glosses import Glossed, without_glosses
from tools.lexicon.readings import Readings
from tools.sources import Sources
from tools.sources.prose import tidy

logger = logging.getLogger("lexicon")

DEV_FOLD = 1
# Every n-th paragraph of each genre: about 100 million characters of running text.
_STRIDES = dict.fromkeys(["definitions", "kaist", "news", "books", "spoken", "tales"], 1)
_STRIDES |= {"press": 6, "reviews": 4, "wiki": 4}


class Materials:
    """The sources, read once.

    Parameters
    ----------
    sources : Sources
    debian : Path
        Holds the unpacked Debian packages.
    cache : Path
        Keeps the slow parts. Delete a file to have it made again.
    hold_out_dev : bool
        Leave out the labels of the dictionary's development examples, for tuning.
    """

    def __init__(self, sources: Sources, debian: Path, cache: Path, hold_out_dev: bool) -> None:
        self.sources, self._debian, self._hold_out_dev = sources, debian, hold_out_dev
        self.cache = cache
        cache.mkdir(parents=True, exist_ok=True)

    def cached[Result](self, name: str, compute: Callable[[], Result]) -> Result:
        path = self.cache / f"{name}.pickle"
        if path.exists():
            return pickle.loads(path.read_bytes())
        logger.info("computing %s", name)
        result = compute()
        path.with_suffix(".part").write_bytes(pickle.dumps(result))
        path.with_suffix(".part").replace(path)
        return result

    @cached_property
    def characters(self) -> Characters:
        origins = "".join(entry.origin for entry in self.sources.dictionary() if entry.is_basic)
        pairs = (row[:2] for row in packages.read_libhangul(self._debian))
        return Characters(packages.read_unihan(self._debian), pairs, origins)

    @cached_property
    def readings(self) -> Readings:
        def read() -> Readings:
            headwords = [entry._replace(examples=()) for entry in self.sources.dictionary()]
            libhangul = packages.read_libhangul(self._debian)
            return Readings(headwords, libhangul, self.glossed_words("train"), self.characters)

        return self.cached("readings", read)

    def glossed_articles(self, split: str) -> list[list[Glossed]]:
        """The paragraphs with glosses of each article in "train" or one of `SPLITS`."""
        return [paragraphs for _, paragraphs in self._articles[split] if paragraphs]

    def glossed(self, split: str) -> Iterator[Glossed]:
        return (paragraph for article in self.glossed_articles(split) for paragraph in article)

    def glossed_words(self, split: str) -> Iterator[Labelled]:
        return (paragraph.words(self.characters) for paragraph in self.glossed(split))

    def examples(self) -> list[Labelled]:
        """The dictionary's usage examples, each with the Hanja of its headword."""
        return [r for r in self._examples if not (self._hold_out_dev and fold(r.text) == DEV_FOLD)]

    def example_texts(self) -> list[str]:
        return list(dict.fromkeys(r.text for r in self._examples if fold(r.text) != DEV_FOLD))

    def paragraphs(self, genre: str, stride: int = 1) -> Iterator[str]:
        """Every `stride`-th paragraph of a genre of `Sources`, without glosses."""
        if genre == "wiki":
            held_out = {title for split in SPLITS for title, _ in self._articles[split]}
            articles = self.sources.documents(genre)
            found = (text for title, texts in articles if title not in held_out for text in texts)
        else:
            found = self.sources.paragraphs(genre)
        return (parse_inline(text)[0] for text in islice(found, 0, None, stride))

    def counted_wikipedia(self) -> list[str]:
        """The part of Wikipedia that the lexicon is counted on."""
        paths = sorted(self.sources.data.glob("wiki/*.xz"))
        lines = [tidy(line) for path in paths for line in read_lines(path)]
        return list(filter(None, self.sources.held_out.remove(lines)))

    def running_text(self) -> list[str]:
        """Paragraphs of every genre but the dictionary's examples, shuffled."""
        texts = [text for genre, n in _STRIDES.items() for text in self.paragraphs(genre, n)]
        random.Random(0).shuffle(texts)
        return texts

    @cached_property
    def _examples(self) -> list[Labelled]:
        def read() -> list[Labelled]:
            rows = read_labelled(self.sources.data / "hanja/krdict-examples.jsonl.gz")
            return list(compress(rows, self.sources.held_out.allows([tidy(r.text) for r in rows])))

        return self.cached("examples", read)

    @cached_property
    def _articles(self) -> dict[str, list[tuple[str, list[Glossed]]]]:
        def read() -> dict[str, list[tuple[str, list[Glossed]]]]:
            articles: dict[str, list] = {split: [] for split in ("train", *SPLITS)}
            for split, (title, texts) in split_articles(self.sources):
                found = [without_glosses(text, self.characters) for text in texts if "(" in text]
                articles[split].append((title, [glossed for glossed in found if glossed.glosses]))
            return articles

        return self.cached("articles", read)
