"""Score and time the shipped vectors: python benchmarks/pretrained.py DATA WORK [PART...]."""

import subprocess
import sys
import time
from collections import Counter
from itertools import accumulate, takewhile
from statistics import median
from typing import Any

import click
from related import LEAST_COUNT, peer_lemmas, peer_run, read_texts, scores, synonyms_among
from workspace import Workspace, command_of, print_table

from gensim_hanja import HanjaFastText, KoreanCorpus, pretrained
from gensim_hanja.evaluation import evaluate_analogies, evaluate_similarity

PEAK = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"  # Linux only.
STARTS = {
    "import gensim": "import gensim",
    "first answer": "from gensim_hanja import pretrained; pretrained().related('강아지')",
}
SWAPS = {"배우": "퓨롱", "음악": "냥퐁", "스토리": "뽀샥", "결말": "쿠뇽", "감동": "듀팡"}


def kiwi_lemmas(space: Workspace, corpus: str) -> tuple[Any, Counter[str]]:
    texts = read_texts(space.data, corpus, None)
    lemmas = space.result(f"related-{corpus}-all-kiwi", peer_lemmas, texts)
    return lemmas, Counter(lemma for sentence in lemmas["sentences"] for lemma in sentence)


def ready(space: Workspace) -> None:
    wv, counts = pretrained(), kiwi_lemmas(space, "wiki")[1]
    synonyms = synonyms_among(space.data, "test", counts)

    def among_the_corpus(word: str) -> list[tuple[str, float]]:
        return [pair for pair in wv.related(word, 100) if counts[pair[0]] >= LEAST_COUNT][:10]

    rows = [["WS353", evaluate_similarity(wv, space.similarity).spearman]]
    for name, questions in (("all", space.analogy), ("held out", space.held_out_analogies())):
        score = evaluate_analogies(wv, questions)["semantic"]
        rows.append([f"semantic, {name}: {score.covered} covered", score.top1])
    for name, neighbours in (("all words", wv.related), ("the corpus's", among_the_corpus)):
        rows.append([f"synonyms, among {name}", *scores(synonyms, neighbours)[:2]])
    print_table(rows, ["", "", "distant"])


def warm(space: Workspace) -> None:
    lemmas, counts = kiwi_lemmas(space, "nsmc")
    synonyms, reviews = (
        synonyms_among(space.data, "test", counts),
        read_texts(space.data, "nsmc", None),
    )
    start = time.perf_counter()
    wv = HanjaFastText.from_pretrained(KoreanCorpus.from_texts(reviews)).wv
    seconds = time.perf_counter() - start
    peer = space.result("related-nsmc-all-test-1", peer_run, lemmas, synonyms, 1)
    rows = [["warm start", *scores(synonyms, wv.related), seconds], ["Word2Vec on Kiwi", *peer]]
    print_table(rows, ["", "synonym", "distant", "forms", "seconds"])

    lines = read_texts(space.data, "wiki", 5000)
    tokens = accumulate(len(line.split()) for line in lines)
    lines = lines[: len(list(takewhile(lambda total: total <= 100_000, tokens)))]
    small = HanjaFastText.from_pretrained(KoreanCorpus.from_texts(lines)).wv
    click.echo(
        f"WS353 after 100K tokens: {evaluate_similarity(small, space.similarity).spearman:.3f}"
    )


def invented(space: Workspace) -> None:
    reviews = swapped = read_texts(space.data, "nsmc", 50_000)
    for old, new in SWAPS.items():
        swapped = [review.replace(old, new) for review in swapped]
    before, after = (
        HanjaFastText.from_pretrained(KoreanCorpus.from_texts(texts)).wv
        for texts in (reviews, swapped)
    )
    for old, new in SWAPS.items():
        listed = dict(after.related(new))
        shared = len(listed.keys() & {old, *dict(before.related(old))})
        click.echo(f"{old}: {shared} of 10 shared: {' '.join(listed)}")


def start(space: Workspace) -> None:
    def run(code: str) -> tuple[float, float]:
        began = time.perf_counter()
        peak = subprocess.check_output([sys.executable, "-c", f"{code}; {PEAK}"])
        return time.perf_counter() - began, int(peak) / 1000

    rounds = [[run(code) for code in STARTS.values()] for _ in range(5)]
    runs = zip(STARTS, zip(*rounds, strict=True), strict=True)
    rows = [[name, *map(median, zip(*results, strict=True))] for name, results in runs]
    print_table(rows, ["", "seconds", "MB"])


if __name__ == "__main__":
    command_of({part.__name__: part for part in (ready, warm, invented, start)})()
