"""Find the strings that get a row in the spacing model's tables."""

from collections import Counter

import numpy as np

from gensim_hanja.segment.vocabulary import code_points


def frequent_candidates(
    lines: list[str], max_length: int, limit: int, *, across_spaces: bool
) -> list[str]:
    """Up to `limit` repeated substrings of spaced `lines`, the most frequent first."""
    text = "\n".join(lines).replace(" ", "" if across_spaces else "\n")
    counts = _count_substrings(text, max_length, limit)
    return [string for string, count in counts.most_common(limit) if count > 1]


def _count_substrings(text: str, max_length: int, limit: int) -> Counter[str]:
    """Count the `limit` most frequent substrings of each length that hold no newline."""
    codes = code_points(text)
    alphabet = np.flatnonzero(np.bincount(codes))
    digit_of = np.zeros(alphabet[-1] + 1, np.uint64)
    digit_of[alphabet] = np.arange(len(alphabet))
    digits, is_text = digit_of[codes], codes != ord("\n")
    counts: Counter[str] = Counter()
    keys, is_whole = digits, is_text
    for length in range(1, max_length + 1):
        if length > 1:
            keys = keys[:-1] * np.uint64(len(alphabet)) + digits[length - 1 :]
            is_whole = is_whole[:-1] & is_text[length - 1 :]
        distinct, frequencies = np.unique(keys[is_whole], return_counts=True)
        top = np.argsort(-frequencies, kind="stable")[:limit]
        places = np.unravel_index(distinct[top].astype(np.int64), [len(alphabet)] * length)
        strings = alphabet[np.stack(places, 1)].astype(np.uint32).view(f"U{length}").ravel()
        counts.update(dict(zip(strings.tolist(), frequencies[top].tolist(), strict=True)))
    return counts
