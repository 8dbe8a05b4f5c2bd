"""Train the spacing network on the files that corpus.py wrote."""

import argparse
import time
from pathlib import Path

import numpy as np
import torch

from gensim_hanja.evaluation.segmentation import score_segmentation
from gensim_hanja.neural.batching import batches_by_length
from gensim_hanja.neural.devices import choose_device, seeded
from gensim_hanja.neural.optimization import adam, linear_decay
from gensim_hanja.neural.training import Trainer
from gensim_hanja.segment.features import WIDTH_MULTIPLE
from gensim_hanja.segment.folding import curl_quotes, fold
from gensim_hanja.segment.network import Network
from gensim_hanja.segment.segmenter import Segmenter
from gensim_hanja.segment.settings import Settings
from gensim_hanja.segment.vocabulary import Lexicon, Vocabulary, code_points
from gensim_hanja.text.reading import read_lines
from tools.spacing.candidates import frequent_candidates

# Each source's share of the characters. The small everyday ones count for more than their size.
SHARES = {
    "wiki": 0.29,
    "dictionary": 0.17,
    "reviews": 0.15,
    "press": 0.10,
    "spoken": 0.07,
    "articles": 0.07,
    "entailments": 0.06,
    "pairs": 0.055,
    "kaist": 0.035,
}
EVERYDAY = ("dictionary", "reviews", "spoken", "entailments", "pairs", "articles")
UNPUNCTUATED_SHARE = 0.3  # Chat seldom ends in a full stop.
HIDDEN_SHARE = 0.1  # Of the candidates, in each batch: the small sources are read many times.
BATCH_CELLS = 4096
INITIAL_SCALE = 0.1
TABLES = ("characters.weight", "words.weight")
# With the two units that export.py adds, each size is a multiple of 32.
SETTINGS = Settings(
    variant="wcon", character_size=30, bigrams=True, scripts=False, hidden_size=62, layers=1,
    word_size=16, max_word_length=4, dropout=0, input_dropout=0, word_dropout=0, rare_dropout=0,
)  # fmt: skip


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
        is_bare = (rng.random(len(drawn)) < UNPUNCTUATED_SHARE).tolist()
        return [x.rstrip(". ") if bare else x for x, bare in zip(drawn, is_bare, strict=True)]

    def batches(self, n_characters: float, rng: np.random.Generator) -> list[list[str]]:
        lines = self.draw(n_characters, rng)
        lengths = np.array([len(line) - line.count(" ") for line in lines])
        widths = -(-lengths // WIDTH_MULTIPLE) * WIDTH_MULTIPLE
        batches = batches_by_length(widths, BATCH_CELLS, BATCH_CELLS, rng)
        return [[lines[i] for i in batch] for batch in batches]


def new_segmenter(args: argparse.Namespace, mixture: Mixture) -> Segmenter:
    """A network with random weights, or one that has those of `args.start` and more rows."""
    start = Segmenter.load(args.start) if args.start else None
    # Each line counts once, or a small source's chance strings would become candidates.
    sample = [line for name in (EVERYDAY if start else SHARES) for line in mixture.lines[name]]
    found = (
        frequent_candidates(sample, 2, args.bigrams, across_spaces=True),
        frequent_candidates(sample, SETTINGS.max_word_length, args.words, across_spaces=False),
    )
    known = [list(lexicon.entries) for lexicon in start.vocabulary] if start else [[], []]
    characters, words = (
        sorted(list(dict.fromkeys(old + new))[: max(limit, len(old))])
        for old, new, limit in zip(known, found, (args.bigrams, args.words), strict=True)
    )
    vocabulary = Vocabulary(Lexicon(characters, 2), Lexicon(words, SETTINGS.max_word_length))
    with seeded(SETTINGS.seed):
        network = Network(SETTINGS, vocabulary)
    weights = network.state_dict()
    for name, lexicon, old in zip(TABLES, vocabulary, known, strict=True):
        weights[name] *= INITIAL_SCALE  # Rare rows should start as little noise.
        if start:
            rows = {entry: row for row, entry in enumerate(lexicon.entries, 1)}
            weights[name][[rows[entry] for entry in old]] = start.network.state_dict()[name][1:]
    if start:
        network.load_state_dict(start.network.state_dict() | {n: weights[n] for n in TABLES})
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

    def loss(lines: list[str]) -> torch.Tensor:
        features, labels = segmenter.encode_gold(lines)
        is_shown = torch.rand(segmenter.vocabulary.words.n_rows) >= HIDDEN_SHARE
        words = features.words * is_shown.to(labels.device)[features.words]
        return segmenter.network.loss(features._replace(words=words), labels) / BATCH_CELLS

    first = {name: value.clone() for name, value in segmenter.network.state_dict().items()}
    started = time.process_time()
    Trainer(
        segmenter.network,
        adam(segmenter.network, args.learning_rate, args.table_learning_rate),
        batches=lambda rng: mixture.batches(args.epoch_characters, rng),
        loss=loss,
        epochs=args.epochs,
        evaluate=evaluate,
        schedule=linear_decay(args.epochs),
        max_norm=1.0,
        checkpoint=args.checkpoint,
        fingerprint=repr(args),
        progress=True,
    ).run()
    for name, value in segmenter.network.state_dict().items():
        value.lerp_(first[name], args.keep)
    n_words = len(segmenter.vocabulary.words.entries)
    print(f"{n_words:,} candidates, {time.process_time() - started:.0f} CPU seconds")
    if args.output:
        segmenter.save(args.output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="folder that corpus.py wrote")
    parser.add_argument("--output", type=Path)
    parser.add_argument("--checkpoint", type=Path)
    parser.add_argument("--start", type=Path, help="an earlier --output to go on from")
    parser.add_argument("--keep", type=float, default=0, help="share of --start in the result")
    parser.add_argument("--words", type=int, default=400_000)
    parser.add_argument("--bigrams", type=int, default=42_000)
    parser.add_argument("--epoch-characters", type=float, default=20e6)
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--learning-rate", type=float, default=0.005)
    parser.add_argument("--table-learning-rate", type=float, default=0.005)
    train(parser.parse_args())


if __name__ == "__main__":
    main()
