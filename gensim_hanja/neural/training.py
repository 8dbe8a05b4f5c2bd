"""The training loop: precision, clipping, early stopping, checkpoints and progress."""

import logging
import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from tqdm.auto import tqdm

from gensim_hanja._core.files import FilePath
from gensim_hanja.formats.checkpoint import Checkpoint
from gensim_hanja.neural.devices import device_of, fast_precision, one_thread, seeded
from gensim_hanja.neural.optimization import Schedule, clip_gradients
from gensim_hanja.neural.weights import as_arrays, as_tensors

logger = logging.getLogger(__name__)

CHECKPOINT = "training checkpoint"


class Epoch(NamedTuple):
    """An epoch's mean training loss, and the development score after it."""

    loss: float
    score: float | None


@dataclass
class Trainer[Batch]:
    """Trains `network` on the device where it is, and leaves it with its best weights.

    Parameters
    ----------
    batches : callable
        Gives one epoch's batches, drawing any randomness from the generator it is passed.
    loss : callable
        Gives one batch's loss.
    evaluate : callable, optional
        Gives the development score, higher being better. Without it the last weights are kept.
    patience : int, optional
        Stop after this many epochs without a better score.
    checkpoint : path, optional
        Written after every epoch. If it exists, training resumes from it, and ends with the
        weights of an uninterrupted run.
    fingerprint : str
        Stands for the data and settings, so that another run's checkpoint is refused.
    """

    network: torch.nn.Module
    optimizers: Sequence[torch.optim.Optimizer]
    batches: Callable[[np.random.Generator], Sequence[Batch]]
    loss: Callable[[Batch], torch.Tensor]
    epochs: int
    evaluate: Callable[[], float] | None = None
    schedule: Schedule = lambda done: 1.0
    patience: int | None = None
    max_norm: float = 5.0
    seed: int = 1
    checkpoint: FilePath | None = None
    fingerprint: str = ""
    progress: bool = False
    name: str = "training"

    def run(self) -> list[Epoch]:
        """Train, and return every epoch's figures, those before a resume included."""
        history, best_weights = self._resume()
        while len(history) < self.epochs and not self._is_out_of_patience(history):
            loss = self._train_epoch(len(history))
            self.network.eval()
            with torch.no_grad(), one_thread():
                history.append(Epoch(loss, float(self.evaluate()) if self.evaluate else None))
            if self.evaluate and _epochs_since_best(history) == 0:
                weights = self.network.state_dict()
                best_weights = {name: value.to("cpu", copy=True) for name, value in weights.items()}
            self._save(history, best_weights)
            self._report(history)
        if best_weights:
            self.network.load_state_dict(best_weights)
        self.network.eval()
        return history

    def _train_epoch(self, epoch: int) -> float:
        # Seeding each epoch afresh is what makes a resumed run repeat an unbroken one.
        rng = np.random.default_rng([self.seed, epoch])
        batches = self.batches(rng)
        title = f"{self.name}, epoch {epoch + 1}/{self.epochs}"
        shown = tqdm(batches, title, leave=False, disable=None if self.progress else True)
        self.network.train()
        with seeded(int(rng.integers(1 << 62)), device_of(self.network)), shown:
            losses = [self._step(batch, epoch + i / len(batches)) for i, batch in enumerate(shown)]
        return float(np.mean(losses))

    def _step(self, batch: Batch, epochs_done: float) -> float:
        with fast_precision(device_of(self.network)):
            loss = self.loss(batch)
        loss.backward()
        if not math.isfinite(clip_gradients(self.network.parameters(), self.max_norm)):
            raise FloatingPointError(
                f"{self.name} diverged in epoch {int(epochs_done) + 1}; lower the learning rate"
            )
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                initial_rate = group.setdefault("initial_lr", group["lr"])
                group["lr"] = initial_rate * self.schedule(epochs_done)
            optimizer.step()
            optimizer.zero_grad()
        return loss.item()

    def _is_out_of_patience(self, history: list[Epoch]) -> bool:
        if not history or self.evaluate is None or self.patience is None:
            return False
        return _epochs_since_best(history) >= self.patience

    def _report(self, history: list[Epoch]) -> None:
        loss, score = history[-1]
        message = f"{self.name}, epoch {len(history)}/{self.epochs}: loss {loss:.4f}"
        if score is not None:
            message += f", development score {score:.4f}"
        logger.info(message)
        if self.progress:
            tqdm.write(message, file=sys.stderr)

    def _save(self, history: list[Epoch], best_weights: dict[str, Any]) -> None:
        if checkpoint := self._checkpoint():
            checkpoint.save(
                history=[tuple(epoch) for epoch in history],
                weights=as_arrays(self.network.state_dict()),
                best_weights=as_arrays(best_weights),
                optimizers=as_arrays([optimizer.state_dict() for optimizer in self.optimizers]),
            )

    def _checkpoint(self) -> Checkpoint | None:
        run = {"data or settings": self.fingerprint}
        return None if self.checkpoint is None else Checkpoint(self.checkpoint, CHECKPOINT, run)

    def _resume(self) -> tuple[list[Epoch], dict[str, Any]]:
        checkpoint = self._checkpoint()
        state = as_tensors(checkpoint.load()) if checkpoint else None
        if state is None:
            return [], {}
        self.network.load_state_dict(state["weights"])
        for optimizer, saved in zip(self.optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
        logger.info("%s resumes after epoch %d", self.name, len(state["history"]))
        return [Epoch(*epoch) for epoch in state["history"]], state["best_weights"]


def _epochs_since_best(history: list[Epoch]) -> int:
    """Of equal scores the latest counts as best, since it has trained the longest."""
    return int(np.argmax([epoch.score or 0.0 for epoch in reversed(history)]))
