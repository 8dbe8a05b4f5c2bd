"""Score texts of any length in batches of bounded size."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from gensim_hanja.neural.batching import batches_by_length

# A longer text is read in windows, which see MARGIN characters beyond the part that they score.
WINDOW = 384
MARGIN = 48
BATCH_ROWS = 64
BATCH_CELLS = 2048
# Callers pass this many lines at a time: enough to sort by length, with bounded memory.
LINES_AT_ONCE = 8192


def label_scores(
    texts: Sequence[str], score_batch: Callable[[list[str]], np.ndarray], map_: Callable = map
) -> list[np.ndarray]:
    """Each text's (length, 4) label scores.

    `score_batch` maps texts, longest first, to (time, batch, 4). Windows are joined before any
    decoding, so a word may lie across their edge.
    """
    if len(texts) == 1 and 0 < len(texts[0]) <= WINDOW:  # The bookkeeping would add a fifth.
        return [score_batch([texts[0]])[: len(texts[0]), 0]]
    pieces, kept, firsts = [], [], [0]
    for text in texts:
        for start in range(0, len(text), WINDOW):
            before = min(start, MARGIN)
            pieces.append(text[start - before : start + WINDOW + MARGIN])
            kept.append(slice(before, before + min(WINDOW, len(text) - start)))
        firsts.append(len(pieces))
    batches = batches_by_length([len(piece) for piece in pieces], BATCH_ROWS, BATCH_CELLS)
    results = map_(score_batch, [[pieces[i] for i in batch] for batch in batches])
    scores = [np.empty((0, 4), np.float32)] * len(pieces)
    for batch, result in zip(batches, results, strict=True):
        for row, i in enumerate(batch.tolist()):
            scores[i] = result[kept[i], row]
    return [_joined(scores[first:stop]) for first, stop in pairwise(firsts)]


def _joined(parts: list[np.ndarray]) -> np.ndarray:
    return parts[0] if len(parts) == 1 else np.concatenate([np.empty((0, 4), np.float32), *parts])
