"""The default network: it writes word pieces, or copies them from the body."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from gensim.models import KeyedVectors
from torch import Tensor, nn
from torch.nn import functional

from gensim_hanja._core.ragged import Ragged
from gensim_hanja.neural.devices import device_of
from gensim_hanja.neural.lstm import BiLSTM
from gensim_hanja.tasks.headline.titles import LONGEST_TITLE, Likelihood, shifted_titles
from gensim_hanja.tasks.inputs import PieceBatch, PieceInput
from gensim_hanja.tasks.pieces import PADDING, UNKNOWN, Pieces, PieceTexts
from gensim_hanja.tasks.settings import Settings
from gensim_hanja.tasks.task import TaskNetwork
from gensim_hanja.tasks.texts import Text, as_strings

_N_CUES = 6
_TINY = 1e-30


class Body(NamedTuple):
    """Each is (texts, positions, ...)."""

    states: Tensor
    pieces: Tensor
    spaces: Tensor


class Pointer(nn.Module):
    """Attention that is also told how each position lies to what has been written."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.query, self.cue_weights = nn.Linear(size, size), nn.Linear(size, _N_CUES)
        # From the start, go on with the phrase and do not repeat: few pairs can then teach it.
        self.cue_weights.bias.data = torch.tensor([2.0, 2.0, 0.5, 0.5, -1.0, -1.0])

    def forward(self, states: Tensor, body: Body, cues: Tensor) -> Tensor:
        scores = self.query(states) @ body.states.mT * states.shape[-1] ** -0.5
        scores = scores.float() + (cues * self.cue_weights(states).float()[..., None]).sum(-2)
        return scores.masked_fill(body.pieces[:, None] == PADDING, -1e4).softmax(-1)


class CopyNetwork(TaskNetwork):
    """A BiLSTM encoder and an LSTM decoder with a pointer, and a classifier for the spaces.

    The decoder is fed the states of the places where its last piece stands in the body, not its
    last attention, so training runs over a whole title at once.
    """

    def __init__(self, settings: Settings, wv: KeyedVectors | None, pieces: bytes) -> None:
        super().__init__(settings, wv=wv, pieces=pieces)
        size, width = settings.hidden_size // 2 * 2, settings.embedding_size
        self.inputs = PieceInput(Pieces(pieces), width, wv)
        self.dropout = nn.Dropout(settings.dropout)
        self.encoder = BiLSTM(width, size // 2)
        self.places = nn.Embedding(int((2 * settings.max_length) ** 0.5) + 1, size)
        nn.init.zeros_(self.places.weight)
        self.state_norm = nn.LayerNorm(size)
        self.bridge, self.recall = nn.Linear(size, size), nn.Linear(size, width)
        self.decoder = nn.LSTM(2 * width, size, batch_first=True)
        self.attention, self.pointer = Pointer(size), Pointer(size)
        self.mixer = nn.Sequential(nn.Linear(2 * size, size), nn.GELU(), nn.Linear(size, size))
        self.mixed_norm = nn.LayerNorm(size)
        self.to_pieces, self.switch = nn.Linear(size, width), nn.Linear(size, 1)
        self.piece_bias = nn.Parameter(torch.zeros(len(self.inputs.pieces)))
        self.spacing = nn.Sequential(nn.Linear(size + 2 * width, 64), nn.GELU(), nn.Linear(64, 1))
        self.spacing_in_body = nn.Parameter(torch.tensor([2.0, 2.0]))

    @classmethod
    def for_pairs(
        cls, settings: Settings, wv: KeyedVectors | None, bodies: list[Text], titles: list[Text]
    ) -> tuple["CopyNetwork", PieceBatch, Ragged]:
        """A network that is ready to train, and the pairs as it reads them."""
        strings = as_strings(bodies, settings.tokenizer) + as_strings(titles)
        network = cls(settings, wv, Pieces.learn(strings, settings.vocabulary_size).model)
        sources, targets = network._split(strings[: len(bodies)], strings[len(bodies) :])
        sentences = sources.spelt() + targets.spelt()
        return network, network.inputs.prepare(sources, sentences, settings.seed), targets.tokens

    def encode(self, bodies: list[Text], titles: list[Text]) -> tuple[PieceBatch, Ragged]:
        strings = as_strings(bodies, self.settings.tokenizer)
        sources, targets = self._split(strings, as_strings(titles))
        return self.inputs.encode(sources), targets.tokens

    def references(self, titles: list[Text]) -> list[str]:
        """Titles in the form that this network writes."""
        return as_strings(titles)

    def likelihood(self, bodies: PieceBatch, titles: Ragged) -> Likelihood:
        """Of the titles' pieces, their ends and their spaces."""
        body, device = self._read(bodies), device_of(self)
        previous, wanted = shifted_titles(Ragged(titles.values[:, 0], titles.starts), device)
        mixed, pointed, space_scores = self._follow(body, previous)
        is_real = wanted != PADDING
        is_source = body.pieces[:, None] == wanted[..., None]
        copied, can_copy = (pointed * is_source).sum(-1)[is_real], is_source.any(-1)[is_real]
        mixed, wanted = mixed[is_real], wanted[is_real]
        is_outside = wanted >= len(self.piece_bias)
        written = -functional.cross_entropy(
            self._piece_scores(mixed), wanted.masked_fill(is_outside, UNKNOWN), reduction="none"
        ).masked_fill(is_outside & can_copy, 1e4)
        switch = self.switch(mixed).float().squeeze(-1)
        total = torch.logaddexp(
            functional.logsigmoid(switch) + written,
            functional.logsigmoid(-switch) + (copied + _TINY).log(),
        ).sum()
        spaces = torch.tensor(titles.padded()[:, 1:, 1], device=device).float()
        total -= functional.binary_cross_entropy_with_logits(
            space_scores, spaces, (previous[:, 2:] != PADDING).float(), reduction="sum"
        )
        return Likelihood(total, len(wanted))

    def start(self, bodies: PieceBatch) -> tuple[Sequence[Tensor], Sequence[Tensor]]:
        """The context and the first state, for `beam_search`."""
        body = self._read(bodies)
        # A piece outside the vocabulary is numbered after its first place in its own body.
        firsts = (body.pieces[:, None] == body.pieces[..., None]).byte().argmax(-1)
        n_pieces = len(self.piece_bias)
        pieces = torch.where(body.pieces < n_pieces, body.pieces, n_pieces + firsts)
        hidden = self._first_hidden(body)[:, None]
        nowhere = hidden.new_zeros(len(hidden), 1, pieces.shape[1])
        return body._replace(pieces=pieces), (hidden, torch.zeros_like(hidden), nowhere, nowhere)

    def step(
        self, context: Sequence[Tensor], state: Sequence[Tensor], previous: Tensor
    ) -> tuple[Tensor, Sequence[Tensor]]:
        body, (hidden, cell, earlier, covered) = Body(*context), state
        latest = (body.pieces[:, None] == previous[..., None]).float()
        covered = torch.maximum(covered, latest)
        inputs = self._decoder_inputs(body, previous, latest, earlier).flatten(0, 1)[:, None]
        _, news = self.decoder(inputs, (hidden.flatten(0, 1)[None], cell.flatten(0, 1)[None]))
        hidden, cell = (new.view_as(hidden) for new in news)
        mixed, pointed = self._attend(body, hidden, latest, earlier, covered)
        switch = self.switch(mixed).sigmoid()
        written = self._piece_scores(mixed).softmax(-1) * switch
        probabilities = functional.pad(written, (0, body.pieces.shape[1]))
        probabilities.scatter_add_(
            2, body.pieces[:, None].expand_as(pointed), pointed * (1 - switch)
        )
        return probabilities.log_(), (hidden, cell, latest, covered)

    def spell(
        self, bodies: PieceBatch, context: Sequence[Tensor], found: list[list[int]]
    ) -> list[str]:
        """The pieces that the search found, with their spaces."""
        pieces = Ragged.of_lengths(np.concatenate(found).astype(np.int64), list(map(len, found)))
        previous, _ = shifted_titles(pieces, device_of(self))
        has_spaces = (self._follow(Body(*context), previous)[2] > 0).tolist()
        n_pieces, titles = len(self.piece_bias), []
        for title, spaces, source in zip(found, has_spaces, bodies.tokens, strict=True):
            spelt = [
                " " * space + bodies.spellings[at if at < n_pieces else source[at - n_pieces, 0]]
                for at, space in zip(title, [False, *spaces], strict=False)
            ]
            titles.append("".join(spelt))
        return titles

    def _split(self, bodies: list[str], titles: list[str]) -> tuple[PieceTexts, PieceTexts]:
        sources = self.inputs.pieces.split(bodies, self.settings.max_length)
        return sources, self.inputs.pieces.split(titles, LONGEST_TITLE, sources.spellings)

    def _read(self, bodies: PieceBatch) -> Body:
        vectors = self.dropout(self.inputs(bodies))
        states = self.encoder(vectors, bodies.lengths.to(vectors.device)).transpose(0, 1)
        places = (2 * torch.arange(states.shape[1], device=states.device)).sqrt().long()
        pieces, spaces, _ = self.inputs.ids(bodies).transpose(0, 1).unbind(-1)
        states = self.state_norm(states + self.places(places).to(states.dtype))
        return Body(states, pieces.contiguous(), 2.0 * spaces - 1)

    def _first_hidden(self, body: Body) -> Tensor:
        shares = _shares((body.pieces != PADDING).float())
        return self.bridge((shares[:, None] @ body.states)[:, 0]).tanh()

    def _follow(self, body: Body, previous: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Along given titles: the states, the pointer, and each later piece's score for a space."""
        latest = (body.pieces[:, None] == previous[..., None]).float()
        earlier = functional.pad(latest[:, :-1], (0, 0, 1, 0))
        inputs = self._decoder_inputs(body, previous, latest, earlier)
        first = self._first_hidden(body)[None].to(inputs.dtype)
        hidden = self.decoder(inputs, (first, torch.zeros_like(first)))[0]
        mixed, pointed = self._attend(body, hidden, latest, earlier, latest.cumsum(1).clamp(max=1))

        # How the body spaces this piece, and this piece after the one before it.
        places = torch.stack([latest, latest * _moved(earlier, 1)], -2)[:, 2:]
        in_body = (_shares(places) * body.spaces[:, None, None]).sum(-1)
        learnt = self.spacing(torch.cat([mixed[:, 1:-1], inputs[:, 2:]], -1)).float().squeeze(-1)
        return mixed, pointed, learnt + (in_body * self.spacing_in_body).sum(-1)

    def _decoder_inputs(
        self, body: Body, previous: Tensor, latest: Tensor, earlier: Tensor
    ) -> Tensor:
        """`latest` and `earlier` mark where the last two pieces stand in the body."""
        recalled = _shares(latest * (1 + 8 * _moved(earlier, 1))) @ body.states
        return self.dropout(torch.cat([self.inputs.embed(previous), self.recall(recalled)], -1))

    def _attend(
        self, body: Body, hidden: Tensor, latest: Tensor, earlier: Tensor, covered: Tensor
    ) -> tuple[Tensor, Tensor]:
        follows = _moved(latest, 1)
        continues = follows * _moved(earlier, 2)
        skips = [_moved(latest, 2), _moved(latest, 3)]  # A title drops particles and endings.
        cues = torch.stack([follows, continues, *skips, covered, covered * _moved(covered, 1)], -2)
        read = self.attention(hidden, body, cues) @ body.states
        mixed = self.mixed_norm(hidden + self.mixer(torch.cat([hidden, read], -1)))
        mixed = self.dropout(mixed)
        return mixed, self.pointer(mixed, body, cues)

    def _piece_scores(self, mixed: Tensor) -> Tensor:
        queries = self.to_pieces(mixed) * 4 * self.inputs.size**-0.5
        return functional.linear(queries, self.inputs.table.weight, self.piece_bias)


def _moved(marks: Tensor, distance: int) -> Tensor:
    """Each mark, that many positions later."""
    return functional.pad(marks, (distance, 0))[..., : marks.shape[-1]]


def _shares(marks: Tensor) -> Tensor:
    return marks / marks.sum(-1, keepdim=True).clamp(min=1)
