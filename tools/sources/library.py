"""All the sources behind one object, which tidies them and takes the test sentences out."""

import argparse
import json
import tempfile
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import batched, chain, islice
from pathlib import Path

from gensim_hanja.text.reading import read_lines
from tools.sources import labelled, prose
from tools.sources.dictionary import Headword, read_dictionary
from tools.sources.held_out import HeldOut, held_out_texts, read_rows
from tools.sources.prose import Document, tidy

GENRES = (
    *("kaist", "spoken", "news", "books", "tales", "reviews"),
    *("definitions", "examples", "wiki", "press"),
)
MOST_PRESS_TOKENS = 40_000_000
_DOCUMENTS_A_BATCH = 500


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    """The three arguments of `Sources`, for a tool's command line."""
    parser.add_argument("repositories", type=Path, help="folder of the sources' checkouts")
    parser.add_argument("data", type=Path, help="folder of the corpora and evaluation sets")
    parser.add_argument("cache", type=Path, help="folder that keeps what has been prepared")


class Sources:
    """NFC training text that holds no sentence of a test set.

    Parameters
    ----------
    repositories : Path
        Holds a checkout of each repository in NOTICE.md, under the repository's name.
    data : Path
        The corpora and evaluation sets.
    cache : Path, optional
        Keeps each genre once it is read. Empty it after a change to a source or a test set.
    """

    def __init__(self, repositories: Path, data: Path, cache: Path | None = None) -> None:
        self.repositories, self.data = Path(repositories), Path(data)
        if cache is None:
            self._scratch = tempfile.TemporaryDirectory()
        self._folder = Path(cache or self._scratch.name) / "text"
        self._folder.mkdir(parents=True, exist_ok=True)

    @cached_property
    def held_out(self) -> HeldOut:
        return HeldOut(held_out_texts(self.data))

    def text_file(self, genre: str) -> Path:
        """A UTF-8 file with one paragraph of a genre on each line."""
        path = self._folder / f"{genre}.txt"
        if not path.exists():
            documents = self._cleaned(self._read(genre))
            with (
                path.with_suffix(".part").open("w", encoding="utf-8") as text,
                path.with_suffix(".titles").open("w", encoding="utf-8") as titles,
            ):
                for title, paragraphs in documents:
                    text.write("\n".join(paragraphs) + "\n")
                    titles.write(f"{len(paragraphs)}\t{title}\n")
            path.with_suffix(".part").replace(path)
        return path

    def paragraphs(self, genre: str) -> Iterator[str]:
        return read_lines(self.text_file(genre))

    def documents(self, genre: str) -> Iterator[Document]:
        """Articles, releases, a film's reviews, or a headword's definitions or examples."""
        paragraphs = self.paragraphs(genre)
        for line in read_lines(self.text_file(genre).with_suffix(".titles")):
            count, _, title = line.partition("\t")
            yield Document(title, list(islice(paragraphs, int(count))))

    def dictionary(self) -> list[Headword]:
        """The entries. A definition that is also a test sentence is ""."""
        path = self._folder / "dictionary.json"
        if not path.exists():
            entries = self._cleaned_entries(read_dictionary(self.repositories))
            path.with_suffix(".part").write_text(json.dumps(entries, ensure_ascii=False), "utf-8")
            path.with_suffix(".part").replace(path)
        return [Headword(*_tuples(fields)) for fields in json.loads(path.read_text("utf-8"))]

    def synonyms(self, split: str = "train") -> list[tuple[str, str]]:
        rows = read_rows(self.data / "eval/synonyms.tsv")
        return [(row["word1"], row["word2"]) for row in rows if row["split"] == split]

    def paraphrases(self) -> list[tuple[str, ...]]:
        """Groups of ten questions or commands that mean the same."""
        return self._whole(labelled.paraphrases(self.repositories))

    def intents(self) -> list[tuple[str, ...]]:
        """A question or command, and what it asks for."""
        return self._whole(labelled.intents(self.repositories))

    def entailments(self) -> list[tuple[str, ...]]:
        """A premise, what follows from it, and what contradicts it."""
        return self._whole(labelled.entailments(self.repositories))

    def similarities(self, name: str) -> list[tuple[str, str, float]]:
        """The training pairs of "korsts" or "klue", with scores from 0 to 5."""
        scores = {
            (tidy(a), tidy(b)): score for a, b, score in labelled.similarities(self.data, name)
        }
        return [(a, b, scores[a, b]) for a, b in self._whole(scores)]

    def _whole(self, groups: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
        """The groups without a test sentence: its paraphrase would give it away."""
        groups = [tuple(map(tidy, group)) for group in groups]
        allowed = iter(self.held_out.allows(list(chain.from_iterable(groups))))
        return [group for group in groups if all(list(islice(allowed, len(group)))) and all(group)]

    def _read(self, genre: str) -> Iterable[Document]:
        match genre:
            case "wiki":
                return prose.wikipedia(self.repositories)
            case "press":
                return _at_most(prose.press_releases(self.repositories), MOST_PRESS_TOKENS)
            case "news" | "books" | "tales":
                return prose.boddari(self.repositories, genre)
            case "reviews":
                return prose.reviews(self.repositories, self.data)
            case "definitions":
                return (Document(e.word, list(e.definitions)) for e in self.dictionary())
            case "examples":
                return (Document(e.word, list(chain(*e.examples))) for e in self.dictionary())
            case "spoken":
                return (Document("", [text]) for text in self._spoken())
            case "kaist":
                lines = read_lines(self.data / "segmentation/ko_kaist_space.train.txt.xz")
                return (Document("", [line]) for line in lines)
        raise ValueError(f"unknown genre {genre!r}; choose from {', '.join(GENRES)}")

    def _spoken(self) -> Iterable[str]:
        # The corpora share sentences, so a dropped group could come back through another.
        kept = set(self.paraphrases())
        groups = (tuple(map(tidy, group)) for group in labelled.paraphrases(self.repositories))
        dropped = {text for group in groups if group not in kept for text in group}
        texts = chain(
            chain.from_iterable(self.paraphrases()),
            (asked for asked, _ in self.intents()),
            map(tidy, labelled.utterances(self.repositories)),
        )
        return dict.fromkeys(text for text in texts if text not in dropped)

    def _cleaned(self, documents: Iterable[Document]) -> Iterator[Document]:
        for batch in batched(documents, _DOCUMENTS_A_BATCH, strict=False):
            lines = [tidy(line) for title, paragraphs in batch for line in (title, *paragraphs)]
            left = iter(self.held_out.remove(lines))
            for document in batch:
                title, *paragraphs = islice(left, 1 + len(document.paragraphs))
                if any(paragraphs):
                    yield Document(title, list(filter(None, paragraphs)))

    def _cleaned_entries(self, entries: list[Headword]) -> list[Headword]:
        texts = [tidy(text) for e in entries for text in chain(e.definitions, *e.examples)]
        left = iter(self.held_out.remove(texts))
        tested = set(map(frozenset, self.synonyms("test")))
        return [
            entry._replace(
                definitions=tuple(islice(left, len(entry.definitions))),
                examples=tuple(
                    tuple(filter(None, islice(left, len(texts)))) for texts in entry.examples
                ),
                related=tuple(w for w in entry.related if frozenset((entry.word, w)) not in tested),
            )
            for entry in entries
        ]


def _at_most(documents: Iterable[Document], tokens: int) -> Iterator[Document]:
    for document in documents:
        tokens -= sum(paragraph.count(" ") + 1 for paragraph in document.paragraphs)
        if tokens < 0:
            return
        yield document


def _tuples(value: object) -> object:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
