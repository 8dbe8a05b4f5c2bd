"""The sentence encoder, `TextIndex` and `TextClassifier` against their peers.

python benchmarks/search.py DATA WORK [PART ...]

The parts `speed`, `million` and `sentence` are timings, and take about a minute each.
"""

import csv
import json
import lzma
import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from statistics import mean, median
from typing import Any

import numpy as np
from peers import bm25_on_kiwi, tf_idf_classifier
from scipy.stats import spearmanr
from workspace import Workspace, command_of, print_table, seconds

from gensim_hanja import TextIndex
from gensim_hanja.tasks.datasets import read_labelled
from gensim_hanja.text.reading import read_lines
from gensim_hanja.vectors.encoder import TrainedEncoder

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FEW_LABELS, SEEDS = 1000, 5

#: Texts, queries, and the text that answers each query.
Task = tuple[list[str], list[str], list[int]]
#: The ten best texts of each query.
Searcher = Callable[[list[str], list[str]], Sequence[Sequence[int]]]


def rows(space: Workspace, name: str) -> list[dict[str, str]]:
    style = {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if ".tsv" in name else {}
    return list(csv.DictReader(read_lines(space.data / "eval" / name), **style))


def reviews(space: Workspace, part: str = "train") -> tuple[list[str], list[Any]]:
    return read_labelled(space.data / f"nsmc/ratings_{part}.txt.xz")


def tasks(space: Workspace) -> dict[str, Task]:
    articles = json.loads(lzma.decompress((space.data / "eval/korquad_dev.json.xz").read_bytes()))
    passages = [passage for article in articles["data"] for passage in article["paragraphs"]]
    asked = [(qa["question"], at) for at, passage in enumerate(passages) for qa in passage["qas"]]
    faq = rows(space, "faq.tsv")
    return {
        "KorQuAD": ([p["context"] for p in passages], *map(list, zip(*asked, strict=True))),
        "FAQ": ([r["question"] for r in faq], [r["query"] for r in faq], list(range(len(faq)))),
    }


def ours(texts: list[str], queries: list[str]) -> list[list[int]]:
    return [[hit.index for hit in hits] for hits in TextIndex(texts).search(queries)]


def ndcg(task: Task, search: Searcher) -> float:
    texts, queries, answers = task
    ranks = (
        next((rank for rank, at in enumerate(found) if texts[at] == texts[answer]), np.inf)
        for found, answer in zip(search(texts, queries), answers, strict=True)
    )
    return 100 * mean(1 / np.log2(2 + rank) for rank in ranks)


def similarity(space: Workspace) -> None:
    """Spearman's correlation of the cosine with people's scores."""
    table, encode = [], TrainedEncoder.default().encode
    for name, column in (("korsts_test.tsv", "score"), ("klue_sts_test.csv", "label")):
        pairs = rows(space, name)
        first, second = (encode([pair[f"sentence{n}"] for pair in pairs]) for n in (1, 2))
        gold = [float(pair[column]) for pair in pairs]
        table.append([name, 100 * spearmanr((first * second).sum(axis=1), gold).statistic])
    print_table(table, ["", "ours"])


def retrieval(space: Workspace) -> None:
    """nDCG@10."""
    table = [
        [name, ndcg(task, ours), space.result(name, lambda t=task: ndcg(t, bm25_on_kiwi))]
        for name, task in tasks(space).items()
    ]
    print_table(table, ["", "ours", "BM25 on Kiwi"])


def labels(space: Workspace) -> None:
    """Accuracy on 10,000 texts, as the mean over five draws of the examples."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    from gensim_hanja.tasks import HanjaVectorizer, TextClassifier

    others = tf_idf_classifier(), make_pipeline(HanjaVectorizer(), LogisticRegression())
    news = [(row["title"], row["topic"]) for row in rows(space, "ynat_dacon_train.tsv.xz")]
    random.Random(0).shuffle(news)
    train, test = (list(zip(*reviews(space, part), strict=True)) for part in ("train", "test"))
    table = []
    for name, pool, held_out in (("YNAT", news[10_000:], news[:10_000]), ("NSMC", train, test)):
        texts, gold = zip(*held_out[:10_000], strict=True)
        for count in (200, FEW_LABELS):
            results = []
            for seed in range(SEEDS):
                examples = list(zip(*random.Random(seed).sample(pool, count), strict=True))
                classifier = TextClassifier().fit(*examples)
                sure = classifier.predict_proba(texts).max(axis=1)
                right = classifier.predict(texts) == gold
                bins = (10 * sure).astype(int)
                error = np.abs(np.bincount(bins, right - sure)).sum() / len(gold)
                scores = [other.fit(*examples).score(texts, gold) for other in others]
                results.append([right.mean(), *scores, error])
            table.append([name, count, *np.mean(results, axis=0)])
    print_table(table, ["", "labels", "ours", "tf-idf", "HanjaVectorizer", "calibration error"])


def spoilt(text: str, kind: str, rng: random.Random, syllables: str) -> str:
    """A copy with one typo, or with other spacing."""
    at = rng.choice([at for at in range(len(text) - 1) if "가" <= text[at] <= "힣"])
    slip = chr(0xAC00 + (ord(text[at]) - 0xAC00) // 28 * 28 + rng.randrange(28))
    return {
        "spacing": "".join(c + " " * (rng.random() < 0.2) for c in text.replace(" ", "")),
        "wrong jamo": text[:at] + slip + text[at + 1 :],
        "wrong syllable": text[:at] + rng.choice(syllables) + text[at + 1 :],
        "missing": text[:at] + text[at + 1 :],
        "doubled": text[: at + 1] + text[at:],
        "swapped": text[:at] + text[at + 1] + text[at] + text[at + 2 :],
    }[kind]


def duplicates(space: Workspace) -> None:
    """The share of planted copies that is found, and the pairs found among the originals."""
    kinds = ("spacing", "wrong jamo", "wrong syllable", "missing", "doubled", "swapped")
    releases = map(json.loads, read_lines(space.data / "headlines/govpress.jsonl.xz"))
    collections = {
        "reviews": reviews(space)[0],
        "press titles": [release["title"] for release in islice(releases, 20_000)],
        "paragraphs": list(islice(read_lines(space.wikipedia[0]), 20_000)),
    }
    table = []
    for name, texts in collections.items():
        rng, texts = random.Random(0), list(dict.fromkeys(texts))[:20_000]
        syllables = "".join(c for text in texts[:2000] for c in text if "가" <= c <= "힣")
        korean = [at for at, text in enumerate(texts) if sum("가" <= c <= "힣" for c in text) > 1]
        chosen = list(zip(rng.sample(korean, 3000), kinds * 500, strict=True))
        copies = [spoilt(texts[at], kind, rng, syllables) for at, kind in chosen]
        pairs = {(i, j): score for i, j, score in TextIndex(texts + copies).duplicates()}
        found = [(at, len(texts) + n) in pairs for n, (at, _) in enumerate(chosen)]
        others = sum(j < len(texts) and score < 1 for (_, j), score in pairs.items())
        table.append([name, mean(found), *np.reshape(found, (-1, 6)).mean(axis=0), others])
    print_table(table, ["", "all", *kinds, "other inexact pairs"])


def speed(space: Workspace) -> None:
    """Everything is loaded, and may use every processor."""
    from sentence_transformers import SentenceTransformer

    texts = [row["sentence1"] for row in rows(space, "korsts_train.tsv")]
    minilm, encoder, few = SentenceTransformer(MINILM), TrainedEncoder.default(), texts[::10]
    theirs = len(few) / seconds(lambda: minilm.encode(few), 2)
    mine = len(texts) / seconds(lambda: encoder.encode(texts))
    table = [["sentences a second", mine, theirs, mine / theirs]]
    bm25_on_kiwi(texts[:10], texts[:1])
    for name, (texts, queries, _) in tasks(space).items():
        mine, theirs = (seconds(partial(s, texts, queries), 2) for s in (ours, bm25_on_kiwi))
        table.append([f"index and search {name}, s", mine, theirs, theirs / mine])
    print_table(table, ["", "ours", "peer", "ratio"])


def million(space: Workspace) -> None:
    """Each text is the halves of two reviews."""
    texts, rng = reviews(space)[0], random.Random(0)
    halves = zip(rng.choices(texts, k=10**6), rng.choices(texts, k=10**6), strict=True)
    mixed = [first[: len(first) // 2] + second[len(second) // 2 :] for first, second in halves]
    start = time.perf_counter()
    index = TextIndex(mixed)
    built, path = time.perf_counter() - start, space.work / "million.index"
    index.save(path)
    one = median(seconds(lambda text=text: index.search(text), 1) for text in texts[:100])
    table = [
        ["build, s", built],
        ["one query, ms", 1e3 * one],
        ["mapped load and query, s", seconds(lambda: TextIndex.load(path, "r").search(texts[0]))],
        ["duplicates, s", seconds(index.duplicates, 1)],
        ["file, MB", path.stat().st_size / 1e6],
    ]
    path.unlink()
    print_table(table, ["", "ours"])


def sentence(space: Workspace) -> None:
    """One short sentence a call, through a model of one's own."""
    from gensim.models import FastText

    from gensim_hanja import HanjaFastText, KoreanCorpus

    sentences = list(KoreanCorpus.from_texts(reviews(space)[0]))
    wv = HanjaFastText(sentences[:100_000], epochs=1).wv
    stock = FastText(min_count=1)  # Its timings do not depend on training.
    stock.build_vocab_from_freq(dict(zip(wv.index_to_key, wv.expandos["count"], strict=True)))
    unseen = [words for words in sentences[100_000:] if 3 <= len(words) <= 10][:5000]
    known = [list(filter(wv.has_index_for, words)) or ["영화"] for words in unseen]
    table = []
    for name, asked in (("as written", unseen), ("known words only", known)):
        mine = seconds(lambda asked=asked: [wv.sentence_vectors([words]) for words in asked])
        theirs = seconds(lambda asked=asked: list(map(stock.wv.get_sentence_vector, asked)))
        table.append([name, 1e6 * mine / len(asked), 1e6 * theirs / len(asked), theirs / mine])
    print_table(table, ["µs", "sentence_vectors", "get_sentence_vector", "ratio"])


if __name__ == "__main__":
    parts = (similarity, retrieval, labels, duplicates, speed, million, sentence)
    command_of({part.__name__: part for part in parts})()
