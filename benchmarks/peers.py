"""What people run today for each job on raw texts.

As a command, it does a job on a table with a `title` and a `topic`: python peers.py JOB FILE
"""

import csv
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

QUERIES = 10

type Job = Callable[[list[str], list[str]], object]


@cache
def kiwi() -> Any:
    from kiwipiepy import Kiwi

    return Kiwi()  # On every processor.


def content_morphemes(texts: list[str]) -> list[list[str]]:
    return [
        [t.form for t in tokens if t.tag[0] in "NVMX" or t.tag in ("SL", "SH", "SN")]
        for tokens in kiwi().tokenize(texts)
    ]


def bm25_on_kiwi(texts: list[str], queries: list[str]) -> Any:
    """The ten best texts of each query."""
    import bm25s

    index = bm25s.BM25(k1=1.2, b=0.75)
    index.index(content_morphemes(texts), show_progress=False)
    asked = [list(dict.fromkeys(terms)) or ["없음"] for terms in content_morphemes(queries)]
    return index.retrieve(asked, k=10, show_progress=False).documents


def tf_idf_classifier() -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    tf_idf = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4), sublinear_tf=True)
    return make_pipeline(tf_idf, LinearSVC())


def word2vec_on_kiwi(texts: list[str]) -> Any:
    from gensim.models import Word2Vec

    return Word2Vec(content_morphemes(texts), sg=1, epochs=10, min_count=2)


JOBS: dict[str, Job] = {
    "lemmas": lambda texts, _: list(kiwi().tokenize(texts)),
    "annotate": lambda texts, _: list(kiwi().tokenize(texts)),
    "space": lambda texts, _: list(kiwi().space(texts)),
    "search": lambda texts, _: bm25_on_kiwi(texts, texts[:QUERIES]),
    "classify": lambda texts, labels: tf_idf_classifier().fit(texts, labels),
    "train": lambda texts, _: word2vec_on_kiwi(texts),
}

if __name__ == "__main__":
    with Path(sys.argv[2]).open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table))
    JOBS[sys.argv[1]]([row["title"] for row in rows], [row["topic"] for row in rows])
