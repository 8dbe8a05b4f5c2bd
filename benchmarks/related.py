"""Score and time related words beside Word2Vec on Kiwi's lemmas.

python benchmarks/related.py DATA WORK [CORPUS...]. The peer's runs are kept in WORK.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import click
import numpy as np
from gensim.models import Word2Vec
from workspace import Workspace, data_argument, print_table, work_argument

from gensim_hanja import HanjaFastText, KoreanCorpus, lemmatize
from gensim_hanja.text.reading import read_lines
from gensim_hanja.vectors.key_lemmas import CONTENT_PARTS
from gensim_hanja.vectors.related import RelatedWords

LEAST_COUNT = 20

type Synonyms = Mapping[str, set[str]]


def read_texts(data: Path, corpus: str, lines: int | None) -> list[str]:
    if corpus == "wiki":
        return list(islice(read_lines(data / "wiki/kowiki-00.txt.xz"), lines))
    rows = islice(read_lines(data / "nsmc/ratings_train.txt.xz"), 1, lines and lines + 1)
    return [row.split("\t")[1] for row in rows]


def synonyms_among(data: Path, split: str, counts: Mapping[str, int]) -> Synonyms:
    synonyms = defaultdict(set)
    for first, second, part in map(str.split, read_lines(data / "eval/synonyms.tsv")):
        if part == split and min(counts.get(first, 0), counts.get(second, 0)) >= LEAST_COUNT:
            synonyms[first].add(second)
            synonyms[second].add(first)
    return synonyms


def scores(synonyms: Synonyms, neighbours: Callable[[str], list[tuple[str, float]]]) -> list[float]:
    """The shares of words with a synonym, and a distant one, in their top ten; and of forms."""
    found, distant, forms = [], [], []
    for word, wanted in synonyms.items():
        listed = [neighbour for neighbour, _ in neighbours(word)]
        found.append(not wanted.isdisjoint(listed))
        if far := {other for other in wanted if set(other).isdisjoint(word)}:
            distant.append(not far.isdisjoint(listed))
        forms += [lemmatize(neighbour) == [word] for neighbour in listed]
    return [float(np.mean(shares)) for shares in (found, distant, forms)]


def peer_lemmas(texts: list[str]) -> dict[str, Any]:
    from kiwipiepy import Kiwi

    from gensim_hanja.tokenizers import KiwiTokenizer

    start = time.perf_counter()
    tokenizer = KiwiTokenizer(Kiwi(load_multi_dict=False), lemmas=True, pos=CONTENT_PARTS)
    return {"sentences": tokenizer.tokenize_many(texts), "seconds": time.perf_counter() - start}


def peer_run(lemmas: dict[str, Any], synonyms: Synonyms, seed: int) -> list[float]:
    start = time.perf_counter()
    wv = Word2Vec(lemmas["sentences"], sg=1, epochs=10, seed=seed).wv
    wv.most_similar(next(iter(synonyms)))
    seconds = time.perf_counter() - start + lemmas["seconds"]
    return [*scores(synonyms, wv.most_similar), seconds]


def our_run(texts: list[str], tokenizer: str, synonyms: Synonyms, seed: int) -> list[float]:
    start = time.perf_counter()
    related = RelatedWords(HanjaFastText(KoreanCorpus.from_texts(texts, tokenizer), seed=seed).wv)
    related.related(next(iter(synonyms)))
    seconds = time.perf_counter() - start
    return [*scores(synonyms, related.related), seconds]


@click.command()
@data_argument
@work_argument
@click.argument("corpora", nargs=-1, type=click.Choice(["nsmc", "wiki"]))
@click.option("--split", default="test", type=click.Choice(["train", "test"]))
@click.option("--seeds", default=3, show_default=True)
@click.option("--lines", type=int, help="Only so many of each corpus, for a quick timing.")
def main(
    data: Path, work: Path, corpora: tuple[str, ...], split: str, seeds: int, lines: int | None
) -> None:
    space, rows = Workspace(data, work), []
    for corpus in corpora or ("nsmc", "wiki"):
        texts, name = read_texts(data, corpus, lines), f"related-{corpus}-{lines or 'all'}"
        lemmas = space.result(f"{name}-kiwi", peer_lemmas, texts)
        counts = Counter(lemma for sentence in lemmas["sentences"] for lemma in sentence)
        synonyms, numbers = synonyms_among(data, split, counts), range(1, seeds + 1)
        runs = {
            "Word2Vec on Kiwi's lemmas": [
                space.result(f"{name}-{split}-{seed}", peer_run, lemmas, synonyms, seed)
                for seed in numbers
            ]
        }
        for tokenizer in ("plain", "lemmas"):
            runs[f"ours, {tokenizer}"] = [our_run(texts, tokenizer, synonyms, n) for n in numbers]
        means = {model: np.mean(results, axis=0) for model, results in runs.items()}
        peer_seconds = next(iter(means.values()))[-1]
        rows += [
            [corpus, len(synonyms), m, *row, peer_seconds / row[-1]] for m, row in means.items()
        ]
    print_table(rows, ["corpus", "words", "", "synonym", "distant", "forms", "seconds", "speed"])


if __name__ == "__main__":
    main()
