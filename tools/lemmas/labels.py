"""The text that the lemmatizer learns from, divided into morphemes by Kiwi."""

import json
import pickle
import re
import unicodedata
from collections.abc import Iterator
from itertools import compress, islice
from pathlib import Path

from gensim_hanja.hanja.notation import parse_inline
from gensim_hanja.text.reading import read_lines
from tools.sources import Sources

# What one word of a genre counts for.
GENRES = {"prose": 2.0, "reviews": 1.0, "spoken": 1.0, "examples": 1.0, "press": 1.0, "wiki": 0.4}
_WORD = re.compile("[가-힣A-Za-z0-9]+")
_CLOSERS = frozenset("'\"’”)]>》〉」』%")
_TAILS = ("J", "E", "VCP")

type Morpheme = tuple[str, str, int, int]  # Form, tag, start and length.
type Labelled = tuple[str, tuple[Morpheme, ...]]  # A word, with offsets into it.


def sentences(sources: Sources, genre: str, cache: Path) -> Iterator[list[Labelled | None]]:
    """The words of each paragraph, with None for punctuation."""
    path = cache / f"{genre}.pkl"
    if not path.exists():
        path.write_bytes(pickle.dumps(_analysed(_texts(sources, genre))))
    analysed = pickle.loads(path.read_bytes())
    allowed = sources.held_out.allows([" ".join(text.split()) for text in analysed])
    return (_words(*item) for item in compress(analysed.items(), allowed))


def _texts(sources: Sources, genre: str) -> list[str]:
    data = sources.data
    match genre:
        case "prose":
            return list(read_lines(data / "segmentation/ko_kaist_space.train.txt.xz"))
        case "reviews":
            rows = islice(read_lines(data / "nsmc/ratings_train.txt.xz"), 1, None)
            return [row.split("\t")[1] for row in rows]
        case "spoken":
            rows = read_lines(sources.repositories / "3i4k/data/fci.txt")
            return [row.split("\t")[-1] for row in rows]
        case "examples":
            examples = map(json.loads, read_lines(data / "hanja/krdict-examples.jsonl.gz"))
            return [row["text"] for row in examples if row["kind"] != "phrases"]
        case "press":
            rows = islice(read_lines(data / "headlines/govpress.jsonl.xz"), 0, None, 20)
            return [line for row in rows for line in json.loads(row)["body"].splitlines()]
    return list(read_lines(data / "wiki/kowiki-00.txt.xz"))


def _analysed(texts: list[str]) -> dict[str, list[Morpheme]]:
    from kiwipiepy import Kiwi

    texts = [parse_inline(unicodedata.normalize("NFC", text))[0] for text in texts]
    analyses = Kiwi(load_multi_dict=False).tokenize(texts)
    return {
        text: [(token.form, token.tag, token.start, token.len) for token in tokens]
        for text, tokens in zip(texts, analyses, strict=True)
    }


def _words(text: str, morphemes: list[Morpheme]) -> list[Labelled | None]:
    words: list[Labelled | None] = []
    at = previous_end = 0
    for match in _WORD.finditer(text):
        start, end = match.span()
        if text[previous_end:start].strip():
            words.append(None)
        previous_end, inside = end, []
        while at < len(morphemes) and morphemes[at][2] < end:
            form, tag, place, length = morphemes[at]
            if place >= start:
                inside.append((form, tag, place - start, length))
            at += 1
        if not inside or inside[0][2] or max(m[2] + m[3] for m in inside) != end - start:
            words.append(None)  # A morpheme spans punctuation.
        elif text[start - 1 : start] not in _CLOSERS or not inside[0][1].startswith(_TAILS):
            words.append((match[0], tuple(inside)))
    return words + [None] * bool(text[previous_end:].strip())
