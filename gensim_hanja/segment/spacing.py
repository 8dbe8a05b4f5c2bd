"""Restore the spaces of Korean text."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, overload

import numpy as np

from gensim_hanja._core.threads import processors
from gensim_hanja.segment._lattice import best_starts
from gensim_hanja.segment.decoding import BATCH_CELLS, LINES_AT_ONCE, MARGIN, WINDOW, label_scores
from gensim_hanja.segment.folding import curl_quotes
from gensim_hanja.segment.graphemes import cut, graphemes
from gensim_hanja.segment.names import ProtectedWords, disguise, may_attach, must_attach
from gensim_hanja.segment.spacing_model import SpacingModel
from gensim_hanja.segment.spacing_rules import (
    has_hangul,
    remove_spaces,
    whole_spans,
)

# Line ends and tabs are structure: they stay, and the model never reads across them.
_STRUCTURE = re.compile("([\t-\r\x1c-\x1f\x85\u2028\u2029]+)")
_MOST_WORKERS = 8
# How strongly typed spaces count as evidence that a line lacks none; chosen on held-out text.
_TRUST = 1.5


@overload
def restore_spacing(  # type: ignore[overload-overlap]
    text: str, *, keep_spaces: bool = ..., protected: Iterable[str] = ..., workers: int | None = ...
) -> str: ...
@overload
def restore_spacing(
    text: Iterable[str],
    *,
    keep_spaces: bool = ...,
    protected: Iterable[str] = ...,
    workers: int | None = ...,
) -> list[str]: ...
def restore_spacing(
    text: str | Iterable[str],
    *,
    keep_spaces: bool = True,
    protected: Iterable[str] = (),
    workers: int | None = None,
) -> str | list[str]:
    """Put spaces between the words of Korean text, changing nothing but whitespace.

    Numbers, Latin words and URLs stay whole; line ends, tabs and indentation stay as they are.

    Parameters
    ----------
    text : str or iterable of str
        Many texts in one call are faster than one at a time, and get the same results.
    keep_spaces : bool
        Keep the spaces already typed. If false, those beside Hangul are decided afresh.
    protected : iterable of str
        Names to space exactly as given. Particles and suffixes attach to one; a word does not.
    workers : int, optional
        Threads for a large input; by default one a core, up to 8.

    Returns
    -------
    str or list of str
        A string for a string, otherwise a list.

    Examples
    --------
    >>> restore_spacing("아버지가방에들어가신다")
    '아버지가 방에 들어가신다'
    """
    if workers is not None and workers < 1:
        raise ValueError(f"workers must be at least 1, not {workers}")
    names = _protected_words(protected if isinstance(protected, str) else tuple(protected))
    if isinstance(text, str):
        return "".join(_space_parts(_STRUCTURE.split(text), keep_spaces, names, workers))
    items = text if isinstance(text, Iterable) else [text]
    texts = [_STRUCTURE.split(_checked(item)) for item in items]
    spaced = _space_parts([part for parts in texts for part in parts], keep_spaces, names, workers)
    return ["".join(spaced[a:b]) for a, b in pairwise(accumulate(map(len, texts), initial=0))]


def space_pieces(pieces: Iterable[str], **options: Any) -> Iterator[str]:
    """`restore_spacing` for one text that arrives in pieces, which may end inside a word."""
    held = ""
    for piece in pieces:
        text, held = held + piece, ""
        spaced = restore_spacing(text, **options)
        # The last words of an unfinished line are read again, with what follows them.
        earliest = max(spaced.rfind("\n"), len(spaced) - WINDOW, 0)
        if cut_at := spaced.rfind(" ", earliest, -MARGIN) + 1:
            n_held = len("".join(spaced[cut_at:].split()))
            tail = text[-2 * WINDOW :]
            places = [at for at, character in enumerate(tail) if not character.isspace()]
            if 0 < n_held <= len(places):
                spaced, held = spaced[:cut_at], tail[places[-n_held] :]
        yield spaced
    yield restore_spacing(held, **options)


class _Line(NamedTuple):
    """A line as typed, and what the model and the decoder need of it."""

    graphemes: Sequence[str]
    visible: str
    unspaced: str
    n_typed_gaps: int
    bias: np.ndarray
    name_ends: list[int]


_protected_words = lru_cache(maxsize=4)(ProtectedWords)
_shipped_model = cache(SpacingModel)


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"text must be a string or a list of strings; found {type(text).__name__}")
    return text


def _space_parts(
    parts: list[str], keep_spaces: bool, names: ProtectedWords, workers: int | None
) -> list[str]:
    """Replace each part that has Hangul with its spaced form."""
    model = _shipped_model()
    korean = [i for i, part in enumerate(parts) if has_hangul(part)]
    for first in range(0, len(korean), LINES_AT_ONCE):
        group = korean[first : first + LINES_AT_ONCE]
        lines = [_read(parts[i] if keep_spaces else remove_spaces(parts[i]), names) for i in group]
        scores = _scores(model, [line.unspaced for line in lines], workers)
        for i, line, line_scores in zip(group, lines, scores, strict=True):
            parts[i] = _write(line, _decode(line, line_scores, model.transitions))
    return parts


def _read(text: str, names: ProtectedWords) -> _Line:
    characters, visible = graphemes(text)
    chunks = visible.split()
    unspaced = "".join(chunks)
    bias = np.zeros(len(unspaced), np.float32)
    spans = []
    for start, parts in names.find(unspaced):
        starts = list(accumulate(map(len, parts), initial=start))
        bias[start + 1 : starts[-1]] = -math.inf
        bias[starts[1:-1]] = math.inf
        spans.append((start, starts[-1]))
    for start, stop in whole_spans(chunks):
        bias[start + 1 : stop] = -math.inf
    for start in accumulate(map(len, chunks[:-1])):
        bias[start] = math.inf
    ends = [stop for _, stop in spans if stop < len(bias) and bias[stop] == 0]
    read = curl_quotes(disguise(unspaced, spans))
    return _Line(characters, visible, read, len(chunks) - 1, bias, ends)


def _scores(model: SpacingModel, texts: list[str], workers: int | None) -> list[np.ndarray]:
    if workers == 1 or sum(map(len, texts)) < 2 * BATCH_CELLS:
        return label_scores(texts, model.score_batch)
    with ThreadPoolExecutor(workers or min(_MOST_WORKERS, processors())) as pool:
        return label_scores(texts, model.score_batch, pool.map)


def _decode(line: _Line, scores: np.ndarray, transitions: np.ndarray) -> list[int]:
    bias = line.bias
    starts = best_starts(scores, transitions, bias)
    n_missing = len(starts) - 1 - line.n_typed_gaps
    if line.n_typed_gaps > 0 and n_missing > 0:
        # Someone who typed most of the spaces probably meant to leave out the rest.
        bias = bias + _TRUST * math.log(n_missing / (n_missing + line.n_typed_gaps))
        starts = best_starts(scores, transitions, bias)
    if not line.name_ends:
        return starts
    stops = [*starts, len(bias)]
    for end in line.name_ends:
        following = line.unspaced[end : stops[bisect_right(stops, end)]]
        if not may_attach(following):
            bias[end] = math.inf
        elif must_attach(following):
            bias[end] = -math.inf
    return best_starts(scores, transitions, bias)


def _write(line: _Line, starts: list[int]) -> str:
    """Add a space at each of `starts`, which index the unspaced text, where none was typed."""
    visible = line.visible
    if len(visible) > len(line.unspaced):
        places = [i for i, character in enumerate(visible) if not character.isspace()]
        starts = [0, *(places[i] for i in starts[1:] if places[i] - places[i - 1] == 1)]
    return " ".join(cut(line.graphemes, starts))
