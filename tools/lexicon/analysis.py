"""Analyse a sample of each genre with Kiwi, which only the build needs."""

from typing import NamedTuple

from gensim_hanja.hanja.notation import parse_inline

# Every n-th paragraph: about four million words in all.
_STRIDES = {"wiki": 13, "press": 12, "reviews": 2, "kaist": 1, "examples": 1}


class Piece(NamedTuple):
    """Whole characters that hold one morpheme, or several that share a syllable (했 = 하 + 었)."""

    surface: str
    lemma: str  # Of the first morpheme.
    first_tag: str
    last_tag: str
    after_space: bool


def analyse(texts: dict[str, list[str]]) -> list[list[Piece]]:
    """The pieces of each paragraph in the sample."""
    from kiwipiepy import Kiwi

    kiwi = Kiwi(load_multi_dict=False)
    distinct: dict[Piece, Piece] = {}
    analysed = []
    for genre, stride in _STRIDES.items():
        for paragraph in texts[genre][::stride]:
            text = parse_inline(paragraph)[0]
            pieces = _pieces(text, kiwi.tokenize(text))
            analysed.append([distinct.setdefault(piece, piece) for piece in pieces])
    return analysed


def _pieces(text: str, tokens: list) -> list[Piece]:
    pieces: list[Piece] = []
    start = end = 0
    for token in tokens:
        tag = token.tag.partition("-")[0]
        if token.len == 0:  # Such as the copula that 학교다 leaves out.
            continue
        if token.start < end:
            end = max(end, token.end)
            pieces[-1] = pieces[-1]._replace(surface=text[start:end], last_tag=tag)
        else:
            after_space = token.start > end
            start, end = token.start, token.end
            pieces.append(Piece(text[start:end], token.form, tag, tag, after_space))
    return pieces
