"""The full models from which the shipped vectors are made."""

import logging
from itertools import islice
from pathlib import Path

from gensim_hanja import HanjaFastText
from gensim_hanja._core.threads import processors
from tools.pretrained import corpus
from tools.sources import Sources

TRAINED_WORDS = 200_000
# Weighted positions find words of one kind, and a wide skip-gram those of one topic.
SETTINGS = {
    "positions": {"vector_size": 192, "epochs": 3, "sample": 3e-5},
    "topics": {"vector_size": 128, "epochs": 2, "sample": 1e-5, "sg": 1, "window": 8},
}


def trained(name: str, sources: Sources, work: Path) -> HanjaFastText:
    """One of `SETTINGS`, without post-processing. All have the same keys and n-gram table."""
    path = work / f"{name}.model"
    if not path.exists():
        logging.info("training %s", name)
        text = corpus.mixed_corpus(work)
        with text.open("rb") as lines:
            line_count = sum(1 for _ in lines)
        model = HanjaFastText(workers=processors(), postprocess=False, **SETTINGS[name])
        counts = corpus.key_counts(sources, work)
        model.build_vocab_from_freq(dict(islice(counts.items(), TRAINED_WORDS)))
        model.train(
            corpus_file=text, total_examples=line_count, epochs=model.epochs, report_delay=30
        )
        model.save(path)
    return HanjaFastText.load(path, mmap="r")
