"""Time each way to train, on corpora of other kinds and sizes, as ratios to the peers."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gensim.models import FastText
from gensim.models.word2vec import LineSentence
from training import TUNED, WIDE
from workspace import Workspace, print_table, seconds

from gensim_hanja import HanjaFastText

PATHS = {
    "skip-gram, iterable": (TUNED, "sentences"),
    "skip-gram, file, 300": (WIDE, "corpus_file"),
    "CBOW, file": (TUNED | {"sg": 0}, "corpus_file"),
    "softmax, file": (TUNED | {"hs": 1, "negative": 0, "alpha": 0.025}, "corpus_file"),
}
FASTTEXT = (
    "import sys, fasttext; fasttext.train_unsupervised(sys.argv[1], minn=1, maxn=6, thread=2, "
    "epoch=int(sys.argv[3]), minCount=int(sys.argv[4]), verbose=0).save_model(sys.argv[2])"
)


def sized(corpus: Path) -> dict[str, int]:
    """Five epochs, but one of the largest corpus, to spare the peers' time."""
    size = corpus.stat().st_size
    return {"epochs": 1 if size > 2e7 else 5, "min_count": 5 if size > 1e5 else 1}


def whole_call(cls: type, corpus: Path, settings: dict[str, Any], route: str) -> float:
    source = list(LineSentence(str(corpus))) if route == "sentences" else str(corpus)
    return seconds(partial(cls, **{route: source}, workers=2, **settings | sized(corpus)), 1)


def cell(corpus: Path, settings: dict[str, Any], route: str) -> str:
    peer, ours = (whole_call(cls, corpus, settings, route) for cls in (FastText, HanjaFastText))
    return f"{peer / ours:.1f}x ({ours:.2f} s)"


def paths(space: Workspace) -> None:
    """The constructor: vocabulary, training and post-processing."""
    corpora, rows = space.other_corpora(), []
    for name, (settings, route) in PATHS.items():
        rows.append([name, *(cell(corpus, settings, route) for corpus in corpora.values())])
        print(*rows[-1], sep=" | ", file=sys.stderr)
    print_table(rows, ["", *corpora])


def command_line(space: Workspace) -> None:
    """From a shell to a saved warm start, beside the fasttext package."""

    def run(*command: object) -> float:
        arguments = list(map(str, command))
        return seconds(partial(subprocess.run, arguments, check=True, capture_output=True), 1)

    program, rows = Path(sys.executable).with_name("gensim-hanja"), []
    with TemporaryDirectory(dir=space.work) as folder:
        for name, corpus in space.other_corpora().items():
            epochs, min_count = sized(corpus).values()
            peer = run(sys.executable, "-c", FASTTEXT, corpus, f"{folder}/peer", epochs, min_count)
            options = f"--sg 1 --sample 1e-4 --epochs {epochs} --min-count {min_count}".split()
            ours = run(program, "train", corpus, "-o", f"{folder}/ours", *options)
            rows.append([name, peer, ours, peer / ours])
    print_table(rows, ["", "fasttext, s", "gensim-hanja train, s", "ratio"])
    print(f"--help: {min(run(program, '--help') for _ in range(5)):.2f} s\n")
