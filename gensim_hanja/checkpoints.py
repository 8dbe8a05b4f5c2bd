"""Train word vectors with a checkpoint after each epoch, and resume from one."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gensim_hanja._core.files import FilePath, check_writable, digest_of, is_url
from gensim_hanja.formats.checkpoint import Checkpoint
from gensim_hanja.model import HanjaFastText
from gensim_hanja.text.corpus import KoreanCorpus

logger = logging.getLogger(__name__)


def train_resumably(
    make_model: Callable[[], HanjaFastText],
    corpus: KoreanCorpus,
    output: FilePath,
    settings: Mapping[str, Any],
    inputs: Mapping[str, FilePath | None],
    callbacks: Sequence[Any] = (),
) -> HanjaFastText:
    """Train a new model and save it, or go on from the checkpoint that a stopped run left.

    Parameters
    ----------
    make_model : callable
        Makes the model, without a corpus.
    settings : mapping
        Plain values that identify the run.
    inputs : mapping
        The files that it reads beside the corpus, by name.
    """
    if is_url(output):
        raise ValueError(
            f"the output must be a local file, with its checkpoint beside it: {output}"
        )
    check_writable(output, [*corpus.paths, *inputs.values()])
    files = [(path.name, path.stat().st_size) for path in corpus.paths]
    digests = {name: digest_of(path) for name, path in inputs.items() if path}
    checkpoint = Checkpoint(
        f"{output}.checkpoint",
        "HanjaFastText",
        {**settings, "corpus": files, "encoding": corpus.encoding},
        digests | {"corpus": corpus.fingerprint()},
    )
    model = make_model()
    if saved := checkpoint.load():
        workers, model, progress = model.workers, saved["object"], saved["progress"]
        model.workers = workers
        logger.warning("resuming after epoch %i", progress["done"])
    else:
        model.build_vocab(corpus)
        progress = {"done": 0, "epochs": model.epochs, "alpha": model.alpha}

    done, epochs, alpha = progress["done"], progress["epochs"], progress["alpha"]
    model.train(
        corpus,
        total_words=model.corpus_total_words,
        epochs=epochs - done,
        start_alpha=alpha + (model.min_alpha - alpha) * done / epochs,
        callbacks=[_SaveEachEpoch(checkpoint, progress), *callbacks],
    )
    model.alpha, model.epochs = alpha, epochs
    model.save(output)
    checkpoint.discard()
    return model


class _SaveEachEpoch:
    def __init__(self, checkpoint: Checkpoint, progress: dict[str, Any]) -> None:
        self.checkpoint, self.progress = checkpoint, dict(progress)

    def on_epoch_end(self, model: HanjaFastText) -> None:
        self.progress["done"] += 1
        if self.progress["done"] < self.progress["epochs"]:
            self.checkpoint.save(object=model, progress=self.progress)
