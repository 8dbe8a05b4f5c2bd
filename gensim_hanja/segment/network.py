"""The BiLSTM-CRF with character-to-word attention of Higashiyama et al. (NAACL 2019)."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from gensim_hanja.neural.lstm import BiLSTM
from gensim_hanja.segment.crf import IMPOSSIBLE, negative_log_likelihood
from gensim_hanja.segment.features import N_SCRIPTS, Features
from gensim_hanja.segment.settings import Settings
from gensim_hanja.segment.vocabulary import Vocabulary, slot_spans

N_LABELS = 4


class Network(nn.Module):
    """Scores the labels B, I, E and S for each character."""

    def __init__(self, settings: Settings, vocabulary: Vocabulary):
        super().__init__()
        self.settings = settings
        size, state_size = settings.character_size, 2 * settings.hidden_size
        self.characters = embedding_table(vocabulary.characters.n_rows, size)
        if settings.scripts:
            self.scripts = nn.Embedding(N_SCRIPTS, size)
        input_size = size * (3 if settings.bigrams else 1)
        self.encoder = BiLSTM(input_size, settings.hidden_size, settings.layers, settings.dropout)
        if settings.uses_words:
            self.words = embedding_table(vocabulary.words.n_rows, settings.word_size)
            n_vectors = len(slot_spans(settings.max_word_length)) if settings.concatenates else 1
            self.mixer = BiLSTM(state_size + n_vectors * settings.word_size, settings.hidden_size)
        if settings.attends:
            self.query = nn.Linear(state_size, settings.word_size, bias=False)
        self.output = nn.Linear(state_size, N_LABELS)
        self.transitions = nn.Parameter(torch.zeros(N_LABELS, N_LABELS))

    def forward(
        self, features: Features, reweigh: Callable[[Tensor], Tensor] | None = None
    ) -> Tensor:
        """Label scores, (time, batch, 4). `reweigh` may read or replace the candidates' weights."""
        states = self._read_characters(features)
        if self.settings.uses_words:
            summary = self.summarise(states, features.words, reweigh)
            summary = self._drop(summary, self.settings.input_dropout)
            states = torch.cat([self._drop(states, self.settings.dropout), summary], -1)
            states = self.mixer(states, features.lengths)
        return self.output(self._drop(states, self.settings.input_dropout)).float()

    def loss(self, features: Features, labels: Tensor) -> Tensor:
        """Negative log-likelihood of (time, batch) `labels`, summed over the batch."""
        scores = self(features)
        return negative_log_likelihood(scores, self.transitions, labels, features.lengths).sum()

    def summarise(
        self, states: Tensor, words: Tensor, reweigh: Callable[[Tensor], Tensor] | None = None
    ) -> Tensor:
        """Each character's summary of its candidate words; zeros where it has none."""
        vectors = _look_up(self.words, words, states.dtype)
        is_candidate = words > 0
        if self.settings.attends:
            affinity = (vectors * self.query(states)[:, :, None]).sum(-1).float()
            weights = affinity.masked_fill(~is_candidate, IMPOSSIBLE).softmax(-1) * is_candidate
        elif self.settings.concatenates:
            weights = is_candidate.float()
        else:
            weights = is_candidate / is_candidate.sum(-1, keepdim=True).clamp(min=1)
        if reweigh:
            weights = reweigh(weights)
        if self.training and self.settings.word_dropout:
            weights = weights * (torch.rand_like(weights[..., :1]) >= self.settings.word_dropout)
        weighted = vectors * weights[..., None].to(vectors.dtype)
        return weighted.flatten(2) if self.settings.concatenates else weighted.sum(2)

    def _read_characters(self, features: Features) -> Tensor:
        vectors = _look_up(self.characters, features.characters, torch.float32)
        if self.settings.scripts:
            vectors[:, :, 0] += self.scripts(features.scripts)
        inputs = self._drop(vectors.flatten(2), self.settings.input_dropout)
        return self.encoder(inputs, features.lengths)

    def _drop(self, values: Tensor, rate: float) -> Tensor:
        return nn.functional.dropout(values, rate, self.training)


def embedding_table(n_rows: int, size: int) -> nn.Embedding:
    return nn.Embedding(n_rows, size, padding_idx=0, sparse=True)


def _look_up(table: nn.Embedding, rows: Tensor, dtype: torch.dtype) -> Tensor:
    """Fetch each distinct row once, which keeps the sparse gradient small."""
    distinct, places = rows.unique(return_inverse=True)
    return table(distinct).index_select(0, places.flatten()).unflatten(0, rows.shape).to(dtype)
