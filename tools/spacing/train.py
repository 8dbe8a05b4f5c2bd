"""Train the spacing network on the files that corpus.py wrote."""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from candidates import KINDS, frequent_candidates

from gensim_hanja.evaluation.segmentation import score_segmentation
from gensim_hanja.neural.batching import batches_by_length
from gensim_hanja.neural.devices import choose_device, seeded
from gensim_hanja.neural.optimization import adam, linear_decay
from gensim_hanja.neural.training import Trainer
from gensim_hanja.segment.features import WIDTH_MULTIPLE
from gensim_hanja.segment.folding import curl_quotes, fold
from gensim_hanja.segment.network import Network
from gensim_hanja.segment.segmenter import Segmenter
from gensim_hanja.segment.settings import VARIANTS, Settings
from gensim_hanja.segment.vocabulary import Lexicon, Vocabulary, code_points
from gensim_hanja.text.reading import read_lines

# Each source's share of the characters. The small everyday ones count for more than their size.
SHARES = {
    "wiki": 0.57,
    "press": 0.21,
    "dictionary": 0.11,
    "reviews": 0.06,
    "kaist": 0.03,
    "titles": 0.02,
}
BATCH_CELLS = 2048
INITIAL_SCALE = 0.1


def read_folded(path: Path) -> list[str]:
    text = "\n".join(map(curl_quotes, read_lines(path)))
    return fold(code_points(text)).tobytes().decode("utf-32-le").split("\n")


class Mixture:
    """Draws lines from every source in its share."""

    def __init__(self, work: Path):
        self.lines = {name: read_folded(work / f"{name}.train.txt") for name in SHARES}
        self.mean_length = {
            name: np.mean([len(line) - line.count(" ") for line in lines])
            for name, lines in self.lines.items()
        }

    def draw(self, n_characters: float, rng: np.random.Generator) -> list[str]:
        drawn = []
        for name, lines in self.lines.items():
            n_lines = int(n_characters * SHARES[name] / self.mean_length[name])
            drawn += [lines[i] for i in np.resize(rng.permutation(len(lines)), n_lines).tolist()]
        return drawn

    def batches(self, n_characters: float, rng: np.random.Generator) -> list[list[str]]:
        lines = self.draw(n_characters, rng)
        lengths = np.array([len(line) - line.count(" ") for line in lines])
        widths = -(-lengths // WIDTH_MULTIPLE) * WIDTH_MULTIPLE
        batches = batches_by_length(widths, BATCH_CELLS, BATCH_CELLS, rng)
        return [[lines[i] for i in batch] for batch in batches]


def new_segmenter(args: argparse.Namespace, mixture: Mixture) -> Segmenter:
    sample = mixture.draw(args.vocabulary_characters, np.random.default_rng(0))
    settings = Settings(
        variant=args.variant,
        character_size=args.character_size,
        bigrams=args.bigrams > 0,
        scripts=False,
        hidden_size=args.hidden_size,
        layers=2 if args.variant == "base" else 1,
        word_size=args.word_size,
        max_word_length=args.max_word_length,
        dropout=0,
        input_dropout=0,
        word_dropout=0,
        rare_dropout=0,
    )
    n_gram = 2 if args.bigrams else 1
    characters = frequent_candidates(sample, "ngrams", n_gram, args.bigrams or 2500)
    words = frequent_candidates(sample, args.candidates, args.max_word_length, args.words)
    vocabulary = Vocabulary(Lexicon(characters, n_gram), Lexicon(words, args.max_word_length))
    with seeded(settings.seed):
        network = Network(settings, vocabulary)
    for table in network.modules():
        if isinstance(table, torch.nn.Embedding):
            table.weight.data *= INITIAL_SCALE  # Rare rows should start as little noise.
    return Segmenter(network.to(choose_device()), vocabulary)


def train(args: argparse.Namespace) -> None:
    mixture = Mixture(args.work)
    dev = {name: read_folded(args.work / f"{name}.dev.txt") for name in SHARES}
    segmenter = new_segmenter(args, mixture)

    def evaluate() -> float:
        scores = {}
        for name, lines in dev.items():
            predicted = segmenter.segment_many(line.replace(" ", "") for line in lines)
            scores[name] = score_segmentation(map(str.split, lines), predicted).f1
        print(*(f"{name} {100 * f1:.2f}" for name, f1 in scores.items()), flush=True)
        return float(np.mean(list(scores.values())))

    started = time.process_time()
    Trainer(
        segmenter.network,
        adam(segmenter.network, args.learning_rate, args.table_learning_rate),
        batches=lambda rng: mixture.batches(args.epoch_characters, rng),
        loss=lambda lines: segmenter.network.loss(*segmenter.encode_gold(lines)) / BATCH_CELLS,
        epochs=args.epochs,
        evaluate=evaluate,
        schedule=linear_decay(args.epochs),
        max_norm=1.0,
        checkpoint=args.checkpoint,
        fingerprint=repr(args),
        progress=True,
    ).run()
    n_words = len(segmenter.vocabulary.words.entries)
    print(f"{n_words:,} candidates, {time.process_time() - started:.0f} CPU seconds")
    if args.output:
        segmenter.save(args.output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="folder that corpus.py wrote")
    parser.add_argument("--output", type=Path)
    parser.add_argument("--checkpoint", type=Path)
    parser.add_argument("--variant", choices=VARIANTS, default="wcon")
    parser.add_argument("--candidates", choices=KINDS, default="parts")
    parser.add_argument("--max-word-length", type=int, default=4)
    parser.add_argument("--words", type=int, default=340_000)
    parser.add_argument("--bigrams", type=int, default=40_000)
    parser.add_argument("--character-size", type=int, default=30)
    parser.add_argument("--word-size", type=int, default=16)
    parser.add_argument("--hidden-size", type=int, default=62)
    parser.add_argument("--vocabulary-characters", type=float, default=80e6)
    parser.add_argument("--epoch-characters", type=float, default=20e6)
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--learning-rate", type=float, default=0.005)
    parser.add_argument("--table-learning-rate", type=float, default=0.005)
    train(parser.parse_args())


if __name__ == "__main__":
    main()
