"""Rebuild the shipped word vectors: python -m tools.pretrained REPOSITORIES DATA CACHE."""

import argparse
import logging
from pathlib import Path

from gensim_hanja.keyedvectors import PRETRAINED
from tools.pretrained import assembly, corpus, models
from tools.sources import Sources, add_source_arguments


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_source_arguments(parser)
    parser.add_argument("--output", type=Path, default=PRETRAINED)
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message).120s")
    sources, work = Sources(args.repositories, args.data, args.cache), args.cache / "pretrained"
    work.mkdir(exist_ok=True)

    for genre in corpus.REPEATS:
        corpus.write_lemmas(sources, genre, work)
    trained = {name: models.trained(name, sources, work) for name in assembly.SHARES}
    full = trained["positions"].wv.store
    vectors, ngrams = assembly.joined(trained, assembly.SHARES, assembly.WHITENING)
    defined = assembly.definitions(sources, full.vocabulary)
    vectors = assembly.with_definitions(vectors, full.counts, defined, assembly.DEFINITIONS)
    assembly.shipped(full, vectors, ngrams, corpus.key_counts(sources, work)).save(args.output)


if __name__ == "__main__":
    main()
