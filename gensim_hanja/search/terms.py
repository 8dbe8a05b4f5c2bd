"""The terms by which words match: syllable pairs and the starts of words."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gensim_hanja.vectors.encoder._cutting import Shape
from gensim_hanja.vectors.encoder.alphabet import shape_mask

# A word's start is its stem, whatever follows. Pairs run across spaces, which people leave out.
TERMS = shape_mask(
    [Shape.TWO, Shape.JOINED, Shape.FIRST_ONE, Shape.FIRST_TWO, Shape.RUN, Shape.ASIDE]
)

_LONGEST_WHOLE = 100
_PASSAGE = re.compile(r".{50,300}?(?:[.?!](?=\s)|\n)|.{1,300}(?!\S)|.{1,300}", re.DOTALL)


def passages_of(texts: Sequence[str]) -> tuple[list[str], NDArray[np.int32]]:
    """The texts cut after a sentence or two, and the text that each piece is from."""
    pieces = [_PASSAGE.findall(text) if len(text) > _LONGEST_WHOLE else (text,) for text in texts]
    owners = np.arange(len(texts), dtype=np.int32).repeat(list(map(len, pieces)))
    return [piece for of_text in pieces for piece in of_text], owners
