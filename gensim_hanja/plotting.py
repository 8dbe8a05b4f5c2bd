"""Draw a word's neighbourhood, coloured by the Hanja that its neighbours share with it."""

from typing import TYPE_CHECKING

import numpy as np

from gensim_hanja._core.extras import require
from gensim_hanja._core.rows import Floats, unit_rows
from gensim_hanja.keyedvectors import HanjaKeyedVectors
from gensim_hanja.subwords.features import nfc, plain_form
from gensim_hanja.text.fonts import cjk_families
from gensim_hanja.vectors.related import RelatedWords

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_NEIGHBOURS = 100
_UNSHARED, _GREY = "no shared Hanja", "#777777"


def plot_neighbours(
    wv: HanjaKeyedVectors, word: str, topn: int = 25, forms: bool = False
) -> "Figure":
    """The word in the middle; nearer words are more similar, and alike words lie side by side.

    Its neighbours are its related words or, with `forms`, the keys of `most_similar`.
    """
    if not 1 <= topn <= MAX_NEIGHBOURS:
        raise ValueError(f"topn must be from 1 to {MAX_NEIGHBOURS}, not {topn}")
    figures = require("matplotlib.figure", "plot")
    related = RelatedWords(wv)
    found = wv.neighbours(word, topn) if forms else related.related(word, topn)
    if not found:
        raise ValueError(f"the model has no word to show beside {word!r}")
    neighbours, cosines = zip(*found, strict=True)
    vectors = wv[neighbours] if forms else np.array([related.query(n)[1] for n in neighbours])
    readings = {name: wv.extractor.reading(wv.spelling_of(name)) for name in (word, *neighbours)}
    labels = {name: f"{plain_form(nfc(name))} {hanja}".strip() for name, hanja in readings.items()}
    shared = [
        "".join(dict.fromkeys(c for c in readings[word] if c in readings[name])) or _UNSHARED
        for name in neighbours
    ]
    font = {"family": cjk_families("".join(labels.values())), "size": 11}

    figure = figures.Figure(figsize=(10, 10))
    axes = figure.add_axes((0.2, 0.2, 0.6, 0.6), projection="polar")
    angles, radii = _angles(unit_rows(vectors)), 1 - np.array(cosines)
    groups = sorted(set(shared), key=lambda group: (group == _UNSHARED, -len(group), group))
    colours = {
        group: _GREY if group == _UNSHARED else f"C{at % 7}" for at, group in enumerate(groups)
    }
    for group in groups:
        members = np.array(shared) == group
        axes.scatter(angles[members], radii[members], color=colours[group], label=group, zorder=3)
    rim = max(radii.max(), 1e-3) * 1.08
    for name, group, angle, radius in zip(neighbours, shared, angles, radii, strict=True):
        flipped = np.cos(angle) < 0
        axes.plot([angle, angle], [radius, rim], color=colours[group], linewidth=0.5, alpha=0.5)
        axes.text(
            angle, rim * 1.03, labels[name], color=colours[group], fontdict=font, parse_math=False,
            rotation=np.degrees(angle) + 180 * flipped, rotation_mode="anchor",
            ha="right" if flipped else "left", va="center",
        )  # fmt: skip
    axes.text(
        0, 0, labels[word], fontdict=font | {"size": 16}, ha="center", va="center", parse_math=False
    )
    rings = np.linspace(0, radii.max(), 4)[2:]
    axes.set(ylim=(0, rim), xticks=[])
    axes.set_yticks(rings, [f"cos {1 - ring:.2f}" for ring in rings], color=_GREY, size=8)
    axes.spines["polar"].set_visible(False)
    figure.legend(loc="lower left", prop=font, frameon=False)
    return figure


def _angles(vectors: Floats) -> np.ndarray:
    """Evenly spaced, so that no labels overlap, in the order of a clustering."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    order = (
        leaves_list(linkage(vectors, "average", optimal_ordering=True)) if len(vectors) > 1 else [0]
    )
    return 2 * np.pi * np.argsort(order) / len(vectors)
