"""Draw a sentence's attention as a heat map."""

from typing import TYPE_CHECKING

import numpy as np

from gensim_hanja._core.extras import require
from gensim_hanja.segment.analysis import attention
from gensim_hanja.segment.segmenter import Segmenter
from gensim_hanja.text.fonts import cjk_families

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LONGEST_SENTENCE = 120
CELL_INCHES = 0.3


def attention_heat_map(segmenter: Segmenter, text: str) -> "Figure":
    """A matplotlib figure with a column for each character and a row for each candidate word."""
    if len(text) > LONGEST_SENTENCE:
        raise ValueError(f"a heat map shows at most {LONGEST_SENTENCE} characters, not {len(text)}")
    found = attention(segmenter, text)
    if not found.spans:
        raise ValueError("no word of the segmenter's vocabulary occurs in this sentence")
    is_covered = np.zeros(found.weights.shape, bool)
    for row, (start, stop) in enumerate(found.spans):
        is_covered[row, start:stop] = True
    n_rows, n_columns = found.weights.shape
    size = (2.2 + CELL_INCHES * n_columns, 1 + CELL_INCHES * n_rows)
    figure = require("matplotlib.figure", "plot").Figure(size, layout="constrained")
    axes = figure.subplots()
    weights = np.ma.masked_array(found.weights, ~is_covered)
    cells = axes.pcolormesh(weights, cmap="YlGnBu", vmin=0, vmax=1, edgecolors="0.9", linewidth=0.5)
    as_text = {"fontfamily": cjk_families(text), "parse_math": False, "usetex": False}
    axes.set_xticks(np.arange(n_columns) + 0.5, found.characters, **as_text)
    axes.set_yticks(np.arange(n_rows) + 0.5, found.words, **as_text)
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    axes.tick_params(length=0)
    axes.set_ylabel("candidate word")
    figure.colorbar(cells, label="attention weight")
    return figure
