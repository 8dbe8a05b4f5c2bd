"""What the two neural tasks share: settings, the held-out split, training and files."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, fields
from typing import Any, ClassVar, Self

import numpy as np
import torch
from gensim.models import KeyedVectors
from sklearn.utils.validation import check_is_fitted
from torch import Tensor, nn

from gensim_hanja import tokenizers
from gensim_hanja._core.files import FilePath
from gensim_hanja.formats import container
from gensim_hanja.formats.checkpoint import Checkpoint
from gensim_hanja.keyedvectors import pretrained
from gensim_hanja.neural.batching import batches_by_length
from gensim_hanja.neural.devices import choose_device, one_thread, seeded
from gensim_hanja.neural.optimization import RowAdagrad, adam, linear_decay
from gensim_hanja.neural.training import Epoch, Trainer
from gensim_hanja.neural.weights import as_arrays, as_tensors
from gensim_hanja.tasks import lookup
from gensim_hanja.tasks.inputs import WordInput
from gensim_hanja.tasks.settings import Settings
from gensim_hanja.tasks.sharing import VectorEstimator

LEAST_DEV = 200  # Fewer examples would choose an epoch by chance.
_PATIENCE = 4
_MOST_CELLS = 1 << 14
_ROW_RATE = 75  # A word's row is rarely seen, so its first steps are this much larger.
_NOT_SAVED = ("device", "checkpoint", "progress")


class TaskNetwork(nn.Module, ABC):
    """A network that `type(network)(settings, **network.parts)` builds again."""

    def __init__(self, settings: Settings, **parts: Any) -> None:
        super().__init__()
        self.settings, self.parts = settings, parts


class NeuralTask(VectorEstimator, ABC):
    KIND: ClassVar[str]
    PRESETS: ClassVar[Mapping[str, Settings]]
    NETWORKS: ClassVar[Mapping[str, type[Any]]]

    network_: Any
    history_: list[Epoch]

    def __init__(
        self,
        wv: KeyedVectors | None = None,
        preset: str = "default",
        *,
        epochs: int | None = None,
        batch_size: int | None = None,
        learning_rate: float | None = None,
        dropout: float | None = None,
        hidden_size: int | None = None,
        embedding_size: int | None = None,
        vocabulary_size: int | None = None,
        max_length: int | None = None,
        dev_share: float | None = None,
        tokenizer: str | None = None,
        seed: int = 1,
        device: str | None = None,
        checkpoint: FilePath | None = None,
        progress: bool = False,
    ) -> None:
        self.wv, self.preset = wv, preset
        self.epochs, self.batch_size = epochs, batch_size
        self.learning_rate, self.dropout = learning_rate, dropout
        self.hidden_size, self.embedding_size = hidden_size, embedding_size
        self.vocabulary_size, self.max_length = vocabulary_size, max_length
        self.dev_share, self.tokenizer, self.seed = dev_share, tokenizer, seed
        self.device, self.checkpoint, self.progress = device, checkpoint, progress

    def save(self, path: FilePath) -> None:
        """Write one file, vectors included, which replaces an earlier one only once it is whole."""
        check_is_fitted(self)
        network, parameters = self.network_, self.get_params(deep=False)
        saved = {
            "parameters": {k: v for k, v in parameters.items() if k not in _NOT_SAVED}
            | {"wv": self._given_vectors()},
            "network": next(k for k, kind in self.NETWORKS.items() if isinstance(network, kind)),
            "settings": asdict(network.settings),
            "parts": network.parts,
            "weights": as_arrays(network.state_dict()),
            "history": [tuple(epoch) for epoch in self.history_],
            "fitted": self._fitted_state(),
        }
        container.write(path, self.KIND, saved)

    @classmethod
    def load(cls, path: FilePath, device: str | None = None) -> Self:
        """Open a saved file, running no code from it."""
        chosen_device, saved = choose_device(device), container.read(path, cls.KIND)
        task = cls(**saved["parameters"], device=device)
        with seeded(0):
            network = cls.NETWORKS[saved["network"]](
                Settings(**saved["settings"]), **saved["parts"]
            )
        network.load_state_dict(as_tensors(saved["weights"]))
        task.network_ = network.to(chosen_device).eval()
        task.history_ = [Epoch(*epoch) for epoch in saved["history"]]
        task._restore(saved["fitted"])
        return task

    @abstractmethod
    def _fitted_state(self) -> dict[str, Any]:
        """What is learnt beside the network, in plain types and arrays."""

    @abstractmethod
    def _restore(self, state: dict[str, Any]) -> None: ...

    def _given_vectors(self) -> KeyedVectors | None:
        return None if self.wv is None else lookup.checked_vectors(self.wv)

    def _vectors(self) -> KeyedVectors | None:
        """The shipped ones, unless others are given or the task is to learn its own."""
        if self.wv is not None or self.preset == "paper" or self.embedding_size is not None:
            return self._given_vectors()
        wv = pretrained()
        wv.encoder = None  # The networks read words, and need not save the sentence encoder.
        return wv

    def _checked_settings(self, n_examples: int) -> Settings:
        """Refuse now whatever would fail after the slow preparation."""
        if self.preset not in self.PRESETS:
            raise ValueError(f"preset must be one of {tuple(self.PRESETS)}, not {self.preset!r}")
        if self.tokenizer is not None and self.tokenizer not in tokenizers.NAMES:
            raise ValueError(
                f"tokenizer must be one of {', '.join(tokenizers.NAMES)}, not {self.tokenizer!r}. "
                "To use another, pass token lists."
            )
        self._given_vectors()
        choose_device(self.device)
        if self.checkpoint is not None:
            Checkpoint.check_place(self.checkpoint)
        given = {field.name: getattr(self, field.name, None) for field in fields(Settings)}
        given = {name: value for name, value in given.items() if value is not None}
        return self.PRESETS[self.preset].adapted(n_examples, given)

    def _train(
        self,
        network: TaskNetwork,
        lengths: np.ndarray,
        loss: Callable[[np.ndarray], Tensor],
        evaluate: Callable[[], float],
        n_dev: int,
        data: object,
    ) -> list[Epoch]:
        """`loss` sums over the examples with these indices; `data` identifies the run."""
        settings = network.settings
        network.to(choose_device(self.device))
        scales = [float(m.scale) for m in network.modules() if isinstance(m, WordInput)]
        row_rate = _ROW_RATE * settings.learning_rate * max(scales, default=1)
        fingerprint = ""
        if self.checkpoint is not None:
            run = ascii((self.KIND, self.preset, settings, lookup.checksum(self._vectors()), data))
            fingerprint = hashlib.sha256(run.encode()).hexdigest()
        return Trainer(
            network,
            adam(network, settings.learning_rate, row_rate, RowAdagrad),
            lambda rng: batches_by_length(lengths, settings.batch_size, _MOST_CELLS, rng),
            lambda rows: loss(rows) / settings.batch_size,
            settings.epochs,
            evaluate if n_dev >= LEAST_DEV else None,
            linear_decay(settings.epochs),
            patience=max(_PATIENCE, settings.epochs // 2),
            seed=settings.seed,
            checkpoint=self.checkpoint,
            fingerprint=fingerprint,
            progress=self.progress,
            name=self.KIND,
        ).run()

    @contextmanager
    def _using_network(self) -> Iterator[Any]:
        check_is_fitted(self)
        with torch.no_grad(), one_thread():
            yield self.network_


def held_out(groups: np.ndarray, settings: Settings) -> np.ndarray:
    """Marks a random share of each group, and never all of one."""
    share = min(settings.dev_share, settings.most_dev / len(groups))
    order = np.random.default_rng(settings.seed).permutation(len(groups))
    order = order[np.argsort(groups[order], kind="stable")]
    counts = np.bincount(groups)
    ranks = np.empty(len(groups), np.int64)
    ranks[order] = np.arange(len(groups)) - np.repeat(np.cumsum(counts) - counts, counts)
    return ranks < (counts * share).astype(np.int64)[groups]


def inference_batches(lengths: Tensor, max_rows: int = 256) -> list[np.ndarray]:
    return batches_by_length(lengths.numpy(), max_rows, _MOST_CELLS)


def checked_pair(dev: Any, names: str) -> tuple[Any, Any]:
    if not isinstance(dev, tuple | list) or len(dev) != 2 or isinstance(dev[0], str):
        raise TypeError(f"dev must be a pair ({names}), not {dev!r:.50}")
    return dev[0], dev[1]
