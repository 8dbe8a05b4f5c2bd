"""Cut text into word pieces learnt from the training text, losing no character."""

import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import sentencepiece

from gensim_hanja._core.ragged import Ragged
from gensim_hanja.tasks.texts import LONGEST_WORD

PADDING, UNKNOWN, START, END = range(4)
SPECIAL = ["<padding>", "<unknown>", "<start>", "<end>"]

# A run of letters and digits, or of one mark. No piece spans two of these.
_WORD = re.compile(rf"[^\W_]{{1,{LONGEST_WORD}}}|(\S)\1{{0,{LONGEST_WORD - 1}}}")
_WORDS_A_PIECE = 40  # A small text gets few pieces, so that each is seen often enough.
_MOST_TRAINING_WORDS = 200_000


@dataclass(frozen=True)
class PieceTexts:
    """Texts as pieces. Spaces are no part of a piece, so a name is the same wherever it stands.

    Attributes
    ----------
    tokens : Ragged
        For each piece: its index in `spellings`, whether a space precedes it, and the index in
        `words` of the word that it is part of.
    spellings : list of str
        The vocabulary, then the pieces outside it.
    """

    tokens: Ragged
    spellings: list[str]
    words: list[str]

    def spelt(self) -> list[list[str]]:
        return [[self.spellings[at] for at in text[:, 0].tolist()] for text in self.tokens]


class Pieces:
    """A SentencePiece unigram model, which `model` holds as bytes."""

    def __init__(self, model: bytes) -> None:
        self.model = model
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        self.vocabulary: list[str] = self._processor.id_to_piece(list(range(len(self._processor))))

    @classmethod
    def learn(cls, texts: Iterable[str], most_pieces: int) -> "Pieces":
        counts: Counter[str] = Counter()
        for token, count in Counter(chain.from_iterable(map(str.split, texts))).items():
            for word in _words(token):
                counts[word] += count
        if not counts:
            raise ValueError("no training text has a word in it")
        characters = set("".join(counts))
        size = len(SPECIAL) + len(characters) + min(most_pieces, counts.total() // _WORDS_A_PIECE)
        common = counts.most_common(_MOST_TRAINING_WORDS)
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(f"{word}\t{count}" for word, count in common),
            input_format="tsv",
            model_writer=model,
            vocab_size=size,
            hard_vocab_limit=False,
            seed_sentencepiece_size=8 * size,
            max_sentencepiece_length=8,
            normalization_rule_name="identity",
            add_dummy_prefix=False,
            remove_extra_whitespaces=False,
            num_threads=1,
            minloglevel=2,
            pad_id=PADDING,
            unk_id=UNKNOWN,
            bos_id=START,
            eos_id=END,
        )
        return cls(model.getvalue())

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return _numbered(self.vocabulary)

    def __len__(self) -> int:
        return len(self.vocabulary)

    def split(
        self, texts: Iterable[str], longest: int, known: list[str] | None = None
    ) -> PieceTexts:
        """The first `longest` pieces of each text, numbered on from the spellings `known`."""
        tokens: dict[str, int] = {}
        words = {"": 0}
        spellings = _numbered(known) if known else self._numbers.copy()
        of_texts = Ragged.numbering((t.split(None, longest)[:longest] for t in texts), tokens)
        of_tokens = Ragged.numbering((_words(t[: longest * LONGEST_WORD]) for t in tokens), words)
        of_words = Ragged.numbering(
            self._processor.encode(list(words), out_type=str, num_threads=1), spellings
        )

        used_words = of_tokens.select(of_texts.values, longest)
        used_pieces = of_words.select(used_words.values)
        token_starts = used_pieces.starts[used_words.starts]
        columns = np.zeros((len(used_pieces.values), 3), np.int32)
        columns[:, 0] = used_pieces.values
        columns[token_starts[:-1], 1] = 1
        columns[:, 2] = np.repeat(used_words.values, used_pieces.lengths)
        whole = Ragged(columns, token_starts[of_texts.starts])
        return PieceTexts(
            whole.select(np.arange(len(whole)), longest), list(spellings), list(words)
        )


def _words(token: str) -> list[str]:
    if len(token) == 1 or (token.isalnum() and len(token) <= LONGEST_WORD):
        return [token]
    return [match[0] for match in _WORD.finditer(token)]


def _numbered(spellings: list[str]) -> dict[str, int]:
    return {piece: at for at, piece in enumerate(spellings)}
