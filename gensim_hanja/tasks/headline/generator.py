"""`HeadlineGenerator`: a title for a body of text."""

import logging
import math
from collections.abc import Iterable
from itertools import compress
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
import torch

from gensim_hanja._core.ragged import Ragged
from gensim_hanja.neural.devices import seeded
from gensim_hanja.tasks.headline.copying import CopyNetwork
from gensim_hanja.tasks.headline.paper import AttentionNetwork
from gensim_hanja.tasks.headline.scores import headline_scores
from gensim_hanja.tasks.headline.search import beam_search
from gensim_hanja.tasks.settings import HEADLINE
from gensim_hanja.tasks.task import (
    LEAST_DEV,
    NeuralTask,
    checked_pair,
    held_out,
    inference_batches,
)
from gensim_hanja.tasks.texts import Text, as_strings, checked_texts

logger = logging.getLogger(__name__)

BEAM_SIZE, LENGTH_PENALTY = 4, 1.0
WIDEST_BEAM = 100
_BEAMS_AT_ONCE = 256
_TEXTS_AT_ONCE = 2000


class HeadlineGenerator(NeuralTask):
    """Learns from pairs of a body and its title, each raw text or a token list.

    Parameters
    ----------
    wv : KeyedVectors, optional
        Any gensim vectors, which are never modified. By default `pretrained()`; with the "paper"
        preset or an `embedding_size`, the task learns only its own.
    preset : {"default", "paper"}
        Word pieces with a copy mechanism; or the paper's model, which writes morphemes.

    The other parameters are those of `SentimentClassifier`.

    Attributes
    ----------
    history_ : list of Epoch
        Each epoch's loss, and the held-out titles' log probability a token.
    """

    KIND = "HeadlineGenerator"
    PRESETS = HEADLINE
    NETWORKS: ClassVar[dict[str, Any]] = {"default": CopyNetwork, "paper": AttentionNetwork}

    max_tokens_: int

    def fit(
        self,
        bodies: Iterable[Text],
        titles: Iterable[Text],
        dev: tuple[Iterable[Text], Iterable[Text]] | None = None,
    ) -> "HeadlineGenerator":
        """Train. Without `dev`, a share of a large training set is held out."""
        sources, targets = _full_pairs(bodies, titles)
        settings = self._checked_settings(len(sources))
        if dev is None:
            is_dev = held_out(np.zeros(len(sources), np.int64), settings)
            is_dev &= is_dev.sum() >= LEAST_DEV
            dev_pairs = list(compress(sources, is_dev)), list(compress(targets, is_dev))
            sources, targets = list(compress(sources, ~is_dev)), list(compress(targets, ~is_dev))
        else:
            dev_pairs = _full_pairs(*checked_pair(dev, "bodies, titles"))
        with seeded(settings.seed):
            network, inputs, outputs = self.NETWORKS[self.preset].for_pairs(
                settings, self._vectors(), sources, targets
            )
        dev_inputs, dev_outputs = network.encode(*dev_pairs)
        usual_tokens = outputs.lengths.mean() + 1

        def loss(rows: np.ndarray) -> torch.Tensor:
            return -network.likelihood(inputs[rows], outputs.select(rows)).total / usual_tokens

        history = self._train(
            network,
            inputs.lengths.numpy() + outputs.lengths,
            loss,
            lambda: _mean_log_probability(network, dev_inputs, dev_outputs),
            len(dev_inputs),
            (sources, targets, dev_pairs),
        )
        self.network_, self.history_ = network, history
        self.max_tokens_ = int(outputs.lengths.max())
        return self

    def generate(
        self,
        bodies: Iterable[Text],
        beam_size: int = BEAM_SIZE,
        length_penalty: float = LENGTH_PENALTY,
    ) -> list[str]:
        """A headline for each body, and "" for an empty one.

        A higher `length_penalty` gives longer headlines; 0 takes the most probable.
        """
        if not isinstance(beam_size, Integral) or not 1 <= beam_size <= WIDEST_BEAM:
            raise ValueError(f"beam_size must be from 1 to {WIDEST_BEAM}, not {beam_size!r}")
        if not 0 <= length_penalty <= 5:
            raise ValueError(f"length_penalty must be from 0 to 5, not {length_penalty!r}")
        with self._using_network() as network:
            texts = checked_texts(bodies, "bodies")
            headlines = np.full(len(texts), "", object)
            for start in range(0, len(texts), _TEXTS_AT_ONCE):
                inputs, _ = network.encode(texts[start : start + _TEXTS_AT_ONCE], [])
                full = np.flatnonzero(inputs.lengths.numpy())
                for rows in inference_batches(inputs.lengths[full], _BEAMS_AT_ONCE // beam_size):
                    batch = inputs[full[rows]]
                    context, state = network.start(batch)
                    found = beam_search(
                        network.step, context, state, beam_size, self.max_tokens_, length_penalty
                    )
                    headlines[start + full[rows]] = network.spell(batch, context, found)
        return headlines.tolist()

    def perplexity(self, bodies: Iterable[Text], titles: Iterable[Text]) -> float:
        """A token of the titles: a word piece with its space, or the paper's morpheme."""
        with self._using_network() as network:
            encoded = network.encode(*_full_pairs(bodies, titles))
            return math.exp(-_mean_log_probability(network, *encoded))

    def evaluate(
        self, bodies: Iterable[Text], titles: Iterable[Text], **search: Any
    ) -> dict[str, float]:
        """`bleu1` to `bleu4`, `chrf` and `distinct`, in percent, and `perplexity`."""
        sources, targets = _full_pairs(bodies, titles)
        headlines = self.generate(sources, **search)
        scores = headline_scores(headlines, self.network_.references(targets))
        return scores | {"perplexity": self.perplexity(sources, targets)}

    def score(self, bodies: Iterable[Text], titles: Iterable[Text]) -> float:
        """chrF, for scikit-learn's searches."""
        return self.evaluate(bodies, titles)["chrf"]

    def _fitted_state(self) -> dict[str, Any]:
        return {"max_tokens": self.max_tokens_}

    def _restore(self, state: dict[str, Any]) -> None:
        self.max_tokens_ = state["max_tokens"]


def _full_pairs(bodies: Iterable[Text], titles: Iterable[Text]) -> tuple[list[Text], list[Text]]:
    """The pairs in which neither side is empty."""
    sources, targets = checked_texts(bodies, "bodies"), checked_texts(titles, "titles")
    if len(sources) != len(targets):
        raise ValueError(f"there are {len(sources):,} bodies but {len(targets):,} titles")
    pairs = zip(as_strings(sources), as_strings(targets), strict=True)
    is_full = [bool(body.strip() and title.strip()) for body, title in pairs]
    if not any(is_full):
        raise ValueError("no pair has both a body and a title")
    if not all(is_full):
        logger.warning("left out %d pairs with an empty body or title", is_full.count(False))
    return list(compress(sources, is_full)), list(compress(targets, is_full))


def _mean_log_probability(network: Any, inputs: Any, outputs: Ragged) -> float:
    parts = [
        network.likelihood(inputs[rows], outputs.select(rows))
        for rows in inference_batches(inputs.lengths, 64)
    ]
    return sum(float(part.total) for part in parts) / sum(part.n_tokens for part in parts)
