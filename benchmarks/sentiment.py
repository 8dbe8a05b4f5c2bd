"""Sentiment and other labels: python benchmarks/sentiment.py DATA WORK [PART...].

Each finished run's scores stay in WORK, so a stopped benchmark goes on where it was.
"""

import time
from functools import cache, partial
from statistics import mean
from typing import Any

from gensim.models import FastText, KeyedVectors
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from workspace import Workspace, command_of, print_table, seconds

from gensim_hanja import HanjaFastText
from gensim_hanja.tasks import SentimentClassifier
from gensim_hanja.tasks.datasets import read_labelled
from gensim_hanja.text.corpus import split_prose
from gensim_hanja.training.settings import NEED_CHINESE, PRESETS

Examples = tuple[list[str], list[Any]]
SEEDS = (1, 2, 3)
MEASURES = ["accuracy", "precision", "recall", "F1", "CPU minutes", "texts a CPU second"]


def nsmc(space: Workspace, part: str) -> Examples:
    return read_labelled(space.data / f"nsmc/ratings_{part}.txt.xz")


def review_vectors(space: Workspace, variant: str) -> KeyedVectors:
    """Trained on the text of NSMC's training file."""
    sentences = [split_prose(text) for text in nsmc(space, "train")[0]]
    if variant == "stock":  # The settings of `c`, but for gensim's own number of buckets.
        names = ("sg", "vector_size", "sample", "alpha", "min_count", "min_n", "max_n")
        return FastText(sentences, workers=1, **{name: PRESETS["c"][name] for name in names}).wv
    chinese = space.data / "hanja/chinese-vectors.bin.gz" if variant in NEED_CHINESE else None
    return HanjaFastText.from_preset(variant, sentences, workers=1, chinese_vectors=chinese).wv


def measure(classifier: Any, train: Examples, test: Examples) -> dict[str, float]:
    start = time.process_time()
    classifier.fit(*train)
    fitted = time.process_time()
    predicted = classifier.predict(test[0])
    speed = len(predicted) / (time.process_time() - fitted)
    average = "binary" if len(set(train[1])) == 2 else "macro"
    scores = precision_recall_fscore_support(test[1], predicted, average=average, zero_division=0)
    percentages = [100 * value for value in (accuracy_score(test[1], predicted), *scores[:3])]
    return dict(zip(MEASURES, [*percentages, (fitted - start) / 60, speed], strict=True))


def tf_idf() -> Any:
    return make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 4), sublinear_tf=True), LinearSVC(C=0.5)
    )


def paper(space: Workspace) -> None:
    """Table 3. The preset holds a third of the training file out, which gives 100K/50K/50K."""
    rows = []
    for variant in ("cjh4", "cj", "c", "stock"):
        vectors = cache(lambda variant=variant: review_vectors(space, variant))

        def run(seed: int, vectors: Any = vectors) -> dict[str, float]:
            classifier = SentimentClassifier(vectors(), "paper", seed=seed, progress=True)
            return measure(classifier, nsmc(space, "train"), nsmc(space, "test"))

        runs = [space.result(f"sentiment-paper-{variant}-{seed}", run, seed) for seed in SEEDS]
        each = " ".join(f"{figures['accuracy']:.2f}" for figures in runs)
        rows.append([variant, *(mean(run[name] for run in runs) for name in MEASURES), each])
    print_table(rows, ["", *MEASURES, "each seed"])


def default(space: Workspace) -> None:
    def run(make: Any) -> dict[str, float]:
        return measure(make(), nsmc(space, "train"), nsmc(space, "test"))

    def ours() -> SentimentClassifier:
        sentences = [split_prose(text) for text in nsmc(space, "train")[0]]
        wv = HanjaFastText(sentences, workers=1).wv
        return SentimentClassifier(wv, progress=True)

    makers = {"default": ours, "tf-idf": tf_idf}
    rows = [
        [name, *space.result(f"sentiment-{name}", run, make).values()]
        for name, make in makers.items()
    ]
    print_table(rows, ["", *MEASURES])


def speed(space: Workspace) -> None:
    """`predict` on 10,000 held-out reviews, after one epoch on 20,000."""
    texts, labels = nsmc(space, "train")
    models = {
        "tf-idf": tf_idf(),
        "default": SentimentClassifier(epochs=1, batch_size=128),
        "without the shipped vectors": SentimentClassifier(
            epochs=1, batch_size=128, embedding_size=128
        ),
    }
    times = {}
    for name, model in models.items():
        model.fit(texts[:20_000], labels[:20_000])
        times[name] = seconds(partial(model.predict, texts[-10_000:]))
    rows = [[name, 10_000 / taken, times["tf-idf"] / taken] for name, taken in times.items()]
    print_table(rows, ["", "texts a second", "against tf-idf"])


if __name__ == "__main__":
    command_of({"paper": paper, "default": default, "speed": speed})()
