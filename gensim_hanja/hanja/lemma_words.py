"""Find the words of a text for the lemmatizer, by the rule for prose."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import batched, pairwise
from typing import NamedTuple

from gensim_hanja._core.script import HANJA_RUN, find_glosses
from gensim_hanja.hanja.notation import Span, parse_inline, write_inline
from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.text.corpus import split_prose

# Laughter and tears part words as punctuation does; other loose letters only trail off.
_FACES = re.compile("[ㅋㅎㅠㅜㅡ]+|(?<=[가-힣])[ㄱ-ㅣ]+(?![ㄱ-ㅣ가-힣])")
_SYLLABLE = re.compile("[가-힣]")
_SENTENCE_MARKS = frozenset(".,!?~…;:/·-^")


class Cut(NamedTuple):
    word: str  # "" for punctuation.
    after_word: bool = False  # It follows a closing quote or the like, so it may be a particle.
    glosses: tuple[Span, ...] = ()


_PUNCTUATION = Cut("")


def cut_run(run: str) -> list[Cut]:
    """The words and punctuation of text without spaces.

    Examples
    --------
    >>> [(cut.word, cut.after_word) for cut in cut_run("'학교'에서ㅋㅋ")]
    [('', False), ('학교', False), ('', False), ('에서', True), ('', False)]
    """
    run = unicodedata.normalize("NFC", run)
    cuts, at = [], 0
    for token in split_prose(run):
        start = run.find(token, at, at + len(token) + 100)  # The rule may have tidied it.
        if start > at:
            cuts.append(_PUNCTUATION)
        cuts += _words(token, start > 0 and _closes(run, start - 1))
        at = start + len(token) if start >= 0 else at
    return cuts if run[-1:].isalnum() else [*cuts, _PUNCTUATION]


def in_hangul(text: str) -> str:
    """Spell out the Hanja that are no gloss. Their sounds may depend on the words around them."""
    text = unicodedata.normalize("NFC", text)
    edges = [0, *(edge for gloss in find_glosses(text) for edge in gloss[1:3]), len(text)]
    plain = list(batched(edges, 2, strict=True))
    if not any(HANJA_RUN.search(text, *span) for span in plain):
        return text
    spelt = WordReader.default().spell(text)
    return "".join((text if n % 2 else spelt)[a:b] for n, (a, b) in enumerate(pairwise(edges)))


def _words(token: str, after_word: bool) -> Iterator[Cut]:
    plain, spans = parse_inline(token)
    first, *others = _FACES.split(plain) if _SYLLABLE.search(plain) else [plain]
    yield Cut(first, after_word, spans)
    for word in others:
        yield from (_PUNCTUATION, Cut(word)) if word else (_PUNCTUATION,)


def _closes(run: str, at: int) -> bool:
    opens = at == 0 or run[at] == "<" or unicodedata.category(run[at]) in ("Ps", "Pi")
    return not opens and run[at] not in _SENTENCE_MARKS


def glossed_length(glosses: tuple[Span, ...]) -> int:
    """How many of a word's first characters must belong to its lemma."""
    return glosses[-1].end if glosses else 0


def with_glosses(word: str, spans: tuple[Span, ...], lemma: str) -> str:
    return write_inline(lemma, [span for span in spans if lemma.startswith(word[: span.end])])
