"""The paper's network: words in, morphemes out, with Bahdanau's attention and no copying."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from gensim.models import KeyedVectors
from torch import Tensor, nn
from torch.nn import functional

from gensim_hanja._core.ragged import Ragged
from gensim_hanja.neural.devices import device_of
from gensim_hanja.neural.lstm import BiLSTM
from gensim_hanja.tasks.embedding import WordBatch
from gensim_hanja.tasks.headline.titles import LONGEST_TITLE, Likelihood, shifted_titles
from gensim_hanja.tasks.inputs import WordInput, word_table
from gensim_hanja.tasks.pieces import PADDING, SPECIAL, UNKNOWN
from gensim_hanja.tasks.settings import Settings
from gensim_hanja.tasks.task import TaskNetwork
from gensim_hanja.tasks.texts import Text, as_words

_SENTENCES = 3
# A full stop after a digit belongs to a date, as in 3. 25.
_SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?。])\s+|\n\s*")


class AttentionNetwork(TaskNetwork):
    """A BiLSTM encoder, a bridge, and an LSTM decoder that is fed its last attentional state."""

    def __init__(self, settings: Settings, table: KeyedVectors, morphemes: list[str]) -> None:
        super().__init__(settings, table=table, morphemes=morphemes)
        size, width = settings.hidden_size // 2 * 2, settings.embedding_size
        self.morphemes = morphemes
        self.inputs, self.dropout = WordInput(table), nn.Dropout(settings.dropout)
        self.encoder = BiLSTM(table.vector_size, size // 2)
        self.bridge = nn.Linear(size, 2 * size)
        self.embedding = nn.Embedding(len(morphemes), width)
        self.decoder = nn.LSTMCell(width + size, size)
        self.key, self.query = nn.Linear(size, size, bias=False), nn.Linear(size, size)
        self.energy = nn.Linear(size, 1, bias=False)
        self.combine, self.output = nn.Linear(2 * size, size), nn.Linear(size, len(morphemes))

    @classmethod
    def for_pairs(
        cls, settings: Settings, wv: KeyedVectors | None, bodies: list[Text], titles: list[Text]
    ) -> tuple["AttentionNetwork", WordBatch, Ragged]:
        sources, targets = _leads(bodies, settings), as_words(titles, settings.tokenizer)
        counts = Counter(chain.from_iterable(targets)).most_common(settings.vocabulary_size)
        morphemes = SPECIAL + [morpheme for morpheme, _ in counts]
        network = cls(settings, word_table(sources, wv, settings), morphemes)
        return network, network.inputs.prepare(sources), network._numbered(targets)

    def encode(self, bodies: list[Text], titles: list[Text]) -> tuple[WordBatch, Ragged]:
        return self.inputs.encode(_leads(bodies, self.settings)), self._numbered(
            self._split(titles)
        )

    def references(self, titles: list[Text]) -> list[str]:
        return [" ".join(title) for title in self._split(titles)]

    def likelihood(self, bodies: WordBatch, titles: Ragged) -> Likelihood:
        previous, wanted = shifted_titles(titles, device_of(self))
        (context, state), outputs = self.start(bodies), []
        for embedded in self.dropout(self.embedding(previous)).split(1, dim=1):
            state = self._advance(context, state, embedded)
            outputs.append(state[2])
        is_real = wanted != PADDING
        scores = self.output(torch.cat(outputs, 1)[is_real])
        total = -functional.cross_entropy(scores, wanted[is_real], reduction="sum")
        return Likelihood(total, len(scores))

    def start(self, bodies: WordBatch) -> tuple[Sequence[Tensor], Sequence[Tensor]]:
        vectors = self.dropout(self.inputs(bodies))
        lengths = bodies.lengths.clamp(min=1).to(vectors.device)
        states = self.encoder(vectors, lengths).transpose(0, 1).contiguous()
        ahead, back = states.chunk(2, -1)
        finals = torch.cat([ahead[torch.arange(len(states)), lengths - 1], back[:, 0]], -1)
        hidden, cell = self.bridge(finals)[:, None].tanh().chunk(2, -1)
        is_padding = torch.arange(states.shape[1], device=states.device) >= lengths[:, None]
        return (states, self.key(states), is_padding), (hidden, cell, torch.zeros_like(hidden))

    def step(
        self, context: Sequence[Tensor], state: Sequence[Tensor], previous: Tensor
    ) -> tuple[Tensor, Sequence[Tensor]]:
        state = self._advance(context, state, self.embedding(previous))
        return self.output(state[2]).log_softmax(-1), state

    def spell(
        self, bodies: WordBatch, context: Sequence[Tensor], found: list[list[int]]
    ) -> list[str]:
        return [" ".join(self.morphemes[at] for at in title) for title in found]

    def _advance(
        self, context: Sequence[Tensor], state: Sequence[Tensor], embedded: Tensor
    ) -> Sequence[Tensor]:
        (states, keys, is_padding), (hidden, cell, attended) = context, state
        inputs = torch.cat([embedded, attended], -1).flatten(0, 1)
        news = self.decoder(inputs, (hidden.flatten(0, 1), cell.flatten(0, 1)))
        hidden, cell = (new.view(hidden.shape) for new in news)
        energies = self.energy((keys[:, None] + self.query(hidden)[:, :, None]).tanh_())
        read = energies.squeeze(-1).masked_fill(is_padding[:, None], -1e4).softmax(-1) @ states
        return hidden, cell, self.dropout(self.combine(torch.cat([hidden, read], -1)).tanh())

    def _split(self, titles: list[Text]) -> list[list[str]]:
        return as_words(titles, self.settings.tokenizer)

    def _numbered(self, titles: list[list[str]]) -> Ragged:
        numbers = {morpheme: at for at, morpheme in enumerate(self.morphemes) if at >= len(SPECIAL)}
        values = [numbers.get(morpheme, UNKNOWN) for title in titles for morpheme in title]
        whole = Ragged.of_lengths(np.array(values, np.int64), list(map(len, titles)))
        return whole.select(np.arange(len(whole)), LONGEST_TITLE)


def first_sentences(text: str) -> str:
    return " ".join(_SENTENCE_END.split(text.strip(), _SENTENCES)[:_SENTENCES])


def _leads(bodies: list[Text], settings: Settings) -> list[list[str]]:
    leads = [first_sentences(body) if isinstance(body, str) else body for body in bodies]
    return [words[: settings.max_length] for words in as_words(leads)]
