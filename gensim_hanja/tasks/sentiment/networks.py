"""The networks that give a text one score a label."""

import torch
from gensim.models import KeyedVectors
from torch import Tensor, nn
from torch.nn import functional

from gensim_hanja.neural.lstm import BiLSTM
from gensim_hanja.tasks.embedding import WordBatch
from gensim_hanja.tasks.inputs import PieceBatch, PieceInput, WordInput, word_table
from gensim_hanja.tasks.pieces import Pieces
from gensim_hanja.tasks.settings import Settings
from gensim_hanja.tasks.task import TaskNetwork
from gensim_hanja.tasks.texts import Text, as_strings, as_words

_PUSH = 0.4  # The length of the adversarial change to a text's input vectors.


class LastStateNetwork(TaskNetwork):
    """The paper's: an LSTM over words, whose last state feeds a hidden layer and a softmax."""

    def __init__(self, settings: Settings, wv: KeyedVectors, n_labels: int) -> None:
        super().__init__(settings, wv=wv, n_labels=n_labels)
        size = settings.hidden_size
        self.inputs, self.dropout = WordInput(wv), nn.Dropout(settings.dropout)
        self.lstm = nn.LSTM(wv.vector_size, size)
        self.output = nn.Sequential(nn.Linear(size, size), nn.ReLU(), nn.Linear(size, n_labels))

    @classmethod
    def for_texts(
        cls, settings: Settings, wv: KeyedVectors | None, texts: list[Text], n_labels: int
    ) -> tuple["LastStateNetwork", WordBatch]:
        """A network that is ready to train, and the texts as it reads them."""
        sentences = _first_words(texts, settings)
        network = cls(settings, wv or word_table(sentences, None, settings), n_labels)
        return network, network.inputs.prepare(sentences)

    def encode(self, texts: list[Text]) -> WordBatch:
        return self.inputs.encode(_first_words(texts, self.settings))

    def forward(self, batch: WordBatch) -> Tensor:
        states = self.lstm(self.dropout(self.inputs(batch)))[0]
        last = (batch.lengths - 1).clamp(min=0)
        return self.output(self.dropout(states[last, torch.arange(len(batch))]))

    def loss(self, batch: WordBatch, labels: Tensor) -> Tensor:
        return functional.cross_entropy(self(batch), labels, reduction="sum")


class PooledNetwork(TaskNetwork):
    """A BiLSTM over word pieces, pooled by maximum and mean, with adversarial training."""

    def __init__(
        self, settings: Settings, wv: KeyedVectors | None, pieces: bytes, n_labels: int
    ) -> None:
        super().__init__(settings, wv=wv, pieces=pieces, n_labels=n_labels)
        self.inputs = PieceInput(Pieces(pieces), settings.embedding_size, wv)
        self.dropout = nn.Dropout(settings.dropout)
        self.lstm = BiLSTM(settings.embedding_size, settings.hidden_size)
        self.output = nn.Linear(4 * settings.hidden_size, n_labels)

    @classmethod
    def for_texts(
        cls, settings: Settings, wv: KeyedVectors | None, texts: list[Text], n_labels: int
    ) -> tuple["PooledNetwork", PieceBatch]:
        strings = as_strings(texts, settings.tokenizer)
        network = cls(settings, wv, Pieces.learn(strings, settings.vocabulary_size).model, n_labels)
        split = network.inputs.pieces.split(strings, settings.max_length)
        return network, network.inputs.prepare(split, split.spelt(), settings.seed)

    def encode(self, texts: list[Text]) -> PieceBatch:
        strings = as_strings(texts, self.settings.tokenizer)
        return self.inputs.encode(self.inputs.pieces.split(strings, self.settings.max_length))

    def forward(self, batch: PieceBatch) -> Tensor:
        return self._scores(self.inputs(batch), batch.lengths)

    def loss(self, batch: PieceBatch, labels: Tensor) -> Tensor:
        vectors = self.dropout(self.inputs(batch))

        def loss_of(inputs: Tensor) -> Tensor:
            scores = self._scores(inputs, batch.lengths)
            return functional.cross_entropy(scores, labels, reduction="sum")

        # Train on each text as moved a fixed distance the way that hurts most (Miyato et al.).
        probe = vectors.detach().requires_grad_()
        (slope,) = torch.autograd.grad(loss_of(probe), probe)
        norms = torch.linalg.vector_norm(slope, dim=(0, 2), keepdim=True)
        return loss_of(vectors + _PUSH * slope / norms.clamp(min=1e-12))

    def _scores(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        lengths = lengths.clamp(min=1).to(vectors.device)
        states = self.lstm(vectors, lengths)
        # A batch's texts are of much the same length, so only its last steps need a mask.
        shortest = int(lengths.min())
        full, ragged = states.split([shortest, len(states) - shortest])
        highest, total = full.amax(0), full.sum(0)
        if len(ragged):
            steps = torch.arange(shortest, len(states), device=states.device)
            is_padding = (steps[:, None] >= lengths)[..., None]
            highest = highest.maximum(ragged.masked_fill(is_padding, -1).amax(0))
            total = total + ragged.masked_fill(is_padding, 0).sum(0)
        mean = total / lengths[:, None]
        return self.output(self.dropout(torch.cat([highest, mean], -1)))


def _first_words(texts: list[Text], settings: Settings) -> list[list[str]]:
    return [words[: settings.max_length] for words in as_words(texts, settings.tokenizer)]
