"""Train and score the segmenter's variants, and run the paper's analyses.

Every stage is kept in the work folder, so the parts share their vectors and an interrupted run
resumes. A resumed training reports only the CPU time that it still needed.
"""

import argparse
import time
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from gensim.models import KeyedVectors, Word2Vec

import gensim_hanja
from gensim_hanja.segment import Segmenter
from gensim_hanja.segment.analysis import attention_scores, gold_attention_accuracy
from gensim_hanja.segment.reading import read_segmented
from gensim_hanja.segment.settings import VARIANTS, Settings
from gensim_hanja.text.reading import read_lines

KOREAN_PARAGRAPHS = 15_000
# Fewer epochs than the default for the larger corpora and the analyses, to bound the CPU time.
EPOCHS = {"ko_kaist_morph": 4, "ja_wac": 10, "zh_gsdsimp": 20}
ANALYSIS_EPOCHS = 3
SELF_TRAINING_LINES = 7_000


def word_vectors(model: type, sentences: list, min_count: int = Settings.min_count) -> KeyedVectors:
    sizes = {"vector_size": Settings.word_size, "window": Settings.window}
    return model(sentences, sg=1, min_count=min_count, workers=1, **sizes).wv


@dataclass
class Bench:
    data: Path
    work: Path
    split: str

    def file(self, name: str) -> Path:
        return next((self.data / "segmentation").glob(f"{name}.txt*"))

    def unlabeled(self, corpus: str) -> Path | list[str] | None:
        if corpus.startswith("ja"):
            return self.file("ja_unlabeled.wiki")
        if corpus.startswith("ko"):
            paragraphs = islice(read_lines(self.data / "wiki/kowiki-00.txt.xz"), KOREAN_PARAGRAPHS)
            return ["".join(paragraph.split()) for paragraph in paragraphs]
        return None

    def train(
        self, corpus: str, title: str, more: list | None = None, **settings: Any
    ) -> Segmenter:
        started = time.process_time()
        segmenter = Segmenter.train(
            read_segmented(self.file(f"{corpus}.train")) + (more or []),
            self.file(f"{corpus}.dev"),
            unlabeled=self.unlabeled(corpus),
            checkpoints=self.work,
            **settings,
        )
        weights = segmenter.network.named_parameters()
        size = sum(p.numel() for name, p in weights if not name.startswith(("characters", "words")))
        notes = f"{size:,} weights outside the tables, {time.process_time() - started:.0f} CPU s"
        self.report(segmenter, corpus, title, notes)
        return segmenter

    def report(self, segmenter: Segmenter, corpus: str, title: str, notes: str = "") -> None:
        scores = segmenter.score(self.file(f"{corpus}.{self.split}"))
        figures = f"F1 {100 * scores.f1:.2f}\tOOV recall {100 * scores.oov_recall:.1f}"
        print(f"{corpus}.{self.split}\t{title}\t{figures}\t{notes}", flush=True)

    def variants(self) -> None:
        for variant in VARIANTS:
            self.train("ja_gsd", variant, variant=variant)

    def corpora(self) -> None:
        for corpus, epochs in EPOCHS.items():
            for variant in ("base", "wcon"):
                segmenter = self.train(corpus, variant, variant=variant, epochs=epochs)
                if corpus == "ko_kaist_morph" and self.split == "test":
                    self.report(segmenter, "ko_klue_morph", variant)

    def attention(self) -> None:
        gold = self.file(f"ja_gsd.{self.split}")
        for variant in ("wavg", "wcon"):
            segmenter = self.train("ja_gsd", variant, variant=variant)
            print(attention_scores(segmenter, gold))
            for probability in (0, 0.25, 0.5, 0.75, 1):
                accuracy = gold_attention_accuracy(segmenter, gold, probability)
                print(f"gold attention, p={probability}: label accuracy {100 * accuracy:.2f}")

    def ablations(self) -> None:
        """Short runs that each change one thing, on text that the full BASE segmented once."""

        def short(title: str, **settings: Any) -> None:
            self.train("ja_gsd", title, epochs=ANALYSIS_EPOCHS, **settings)

        base = self.train("ja_gsd", "base", variant="base")
        sentences = base.segment_many(read_lines(self.unlabeled("ja_gsd")))
        short("BASE", variant="base")
        short("BASE at WCON's size", variant="base", layers=2, hidden_size=176)
        short("BASE, self-trained", variant="base", more=sentences[:SELF_TRAINING_LINES])
        everything = word_vectors(Word2Vec, sentences, min_count=1)

        def frequent(min_count: int) -> KeyedVectors:
            words = everything.index_to_key
            kept = [word for word in words if everything.get_vecattr(word, "count") >= min_count]
            return everything.vectors_for_all(kept)

        vectors = frequent(Settings.min_count)
        short("WCON", vectors=vectors)
        short("WCON, random word vectors", vectors=vectors, word_vectors="random")
        for count in (1, 10):
            short(f"WCON, min_count={count}", vectors=frequent(count))
        for length in (1, 2, 3, 5):
            short(f"WCON, K={length}", vectors=vectors, max_word_length=length)
        short("WCON, HanjaFastText", vectors=word_vectors(gensim_hanja.HanjaFastText, sentences))

    def domain(self) -> None:
        """Add vectors from news titles to the model trained on Kaist."""
        corpus = "ko_kaist_morph"
        segmenter = self.train(corpus, "wcon", epochs=EPOCHS[corpus])
        self.report(segmenter, "ko_klue_morph", "wcon")
        rows = read_lines(self.data / "eval/ynat_dacon_train.tsv.xz")
        sentences = segmenter.segment_many(row.split("\t")[1] for row in rows)
        vectors = word_vectors(Word2Vec, sentences)
        self.report(segmenter, "ko_klue_morph", f"wcon + {segmenter.add_words(vectors):,} words")


def main() -> None:
    parts = ["variants", "corpora", "attention", "ablations", "domain"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder with segmentation/, wiki/ and eval/")
    parser.add_argument("work", type=Path, help="folder for checkpoints")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    args = parser.parse_args()
    bench = Bench(args.data, args.work, args.split)
    for part in args.parts:
        getattr(bench, part)()


if __name__ == "__main__":
    main()
