"""The kinds of candidate word that the spacing model can attend to."""

from collections import Counter

import numpy as np

from gensim_hanja.segment.vocabulary import code_points

KINDS = ("ngrams", "parts", "eojeol", "morphemes")


def frequent_candidates(lines: list[str], kind: str, max_length: int, limit: int) -> list[str]:
    """The `limit` most frequent candidates of spaced `lines`, sorted.

    "ngrams" are any substrings of the unspaced text, and "parts" those inside one eojeol.
    """
    if kind == "ngrams":
        counts = _count_substrings("\n".join(lines).replace(" ", ""), max_length, limit)
    elif kind == "parts":
        counts = _count_substrings("\n".join(lines).replace(" ", "\n"), max_length, limit)
    elif kind == "eojeol":
        counts = Counter(word for line in lines for word in line.split())
    else:
        from gensim_hanja.tokenizers import KiwiTokenizer

        sentences = KiwiTokenizer(keep_punctuation=True).tokenize_many(lines)
        counts = Counter(word for words in sentences for word in words)
    usable = [word for word, count in counts.most_common() if count > 1 and len(word) <= max_length]
    return sorted(usable[:limit])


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
