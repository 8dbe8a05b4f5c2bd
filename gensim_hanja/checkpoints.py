"""Train with a checkpoint after each epoch, and resume from one."""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from gensim_hanja._core.files import FilePath, check_writable
from gensim_hanja.model import HanjaFastText
from gensim_hanja.text.corpus import KoreanCorpus

logger = logging.getLogger(__name__)


def checkpoint_path(output: FilePath) -> Path:
    return Path(f"{output}.checkpoint").expanduser()


def train_resumably(
    make_model: Callable[[], HanjaFastText],
    corpus: KoreanCorpus,
    output: FilePath,
    settings: Mapping[str, Any],
    callbacks: Sequence[Any] = (),
) -> HanjaFastText:
    """Train a new model and save it, or go on from the checkpoint that a stopped run left.

    Parameters
    ----------
    make_model : callable
        Makes the model, without a corpus.
    settings : mapping
        Plain values that identify the run. A checkpoint of another run is never overwritten.
    """
    check_writable(output, corpus.paths)
    checkpoint = checkpoint_path(output)
    files = [(path.name, path.stat().st_size) for path in corpus.paths]
    run = {**settings, "corpus": files, "encoding": corpus.encoding}
    if checkpoint.exists():
        model = HanjaFastText.load(checkpoint)
        saved = getattr(model, "resume_point", {}).get("run", {})
        if changed := [name for name in run | saved if run.get(name) != saved.get(name)]:
            raise ValueError(
                f"{checkpoint} is from a run with another {', '.join(changed)}. Repeat that run "
                "to resume it, or delete the checkpoint to start again."
            )
        model.workers = make_model().workers
        logger.warning("resuming after epoch %i", model.resume_point["done"])
    else:
        model = make_model()
        model.build_vocab(corpus)
        model.resume_point = {"run": run, "done": 0, "epochs": model.epochs, "alpha": model.alpha}

    point = model.resume_point
    done, epochs, alpha = point["done"], point["epochs"], point["alpha"]
    model.train(
        corpus,
        total_words=model.corpus_total_words,
        epochs=epochs - done,
        start_alpha=alpha + (model.min_alpha - alpha) * done / epochs,
        callbacks=[_SaveEachEpoch(checkpoint), *callbacks],
    )
    model.alpha, model.epochs = alpha, epochs
    del model.resume_point
    model.save(output)
    checkpoint.unlink(missing_ok=True)
    return model


class _SaveEachEpoch:
    def __init__(self, path: Path) -> None:
        self.path = path

    def on_epoch_end(self, model: HanjaFastText) -> None:
        model.resume_point["done"] += 1
        if model.resume_point["done"] < model.resume_point["epochs"]:
            model.save(self.path)
