"""The Chinese forms of Korean Hanja."""

from functools import cache

from gensim_hanja.hanja.lexicon import DATA


def chinese_forms(hanja: str) -> tuple[str, ...]:
    """Spellings under which Korean Hanja may stand in a Chinese vocabulary, best first.

    These are the simplified form, the standard traditional form and `hanja` itself, without
    repeats.

    Examples
    --------
    >>> chinese_forms("學校"), chinese_forms("淸")
    (('学校', '學校'), ('清', '淸'))
    """
    simplified, traditional = _tables()
    return tuple(dict.fromkeys([hanja.translate(simplified), hanja.translate(traditional), hanja]))


@cache
def _tables() -> tuple[dict[int, str], dict[int, str]]:
    # Three lines of equal length: Korean, simplified and traditional characters.
    korean, simplified, traditional = (DATA / "chinese.txt").read_text("utf-8").split()
    codes = [ord(character) for character in korean]
    return dict(zip(codes, simplified, strict=True)), dict(zip(codes, traditional, strict=True))
