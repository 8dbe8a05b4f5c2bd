"""Number any set of labels, keeping each one's type."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

MOST_LABELS = 1000


def checked_labels(labels: Iterable[Any], n_texts: int) -> list[Any]:
    if isinstance(labels, str | bytes | Mapping) or not isinstance(labels, Iterable):
        raise TypeError(f"labels must be a list with one label a text, not {labels!r:.50}")
    if len(shape := getattr(labels, "shape", ())) > 1:
        raise ValueError(f"labels has shape {shape}; pass one column, with one label a text")
    values = labels.tolist() if hasattr(labels, "tolist") else labels
    listed = [label.item() if isinstance(label, np.generic) else label for label in values]
    if len(listed) != n_texts:
        raise ValueError(f"there are {n_texts:,} texts but {len(listed):,} labels")
    for at, label in enumerate(listed):
        if not isinstance(label, Hashable):
            raise TypeError(f"labels[{at}] is {label!r:.50}; give each text a single label")
        # NaN differs from itself, and pandas' NA compares as neither true nor false.
        if label is None or (label == label) is not True:
            raise ValueError(f"labels[{at}] is missing: {label!r}")
    return listed


def classes_of(labels: list[Any]) -> NDArray:
    """The distinct labels, in order."""
    distinct = list(dict.fromkeys(labels))
    if len(distinct) < 2:
        raise ValueError(f"training needs at least two different labels, and found {distinct}")
    if len(distinct) > MOST_LABELS:
        raise ValueError(
            f"there are {len(distinct):,} different labels, such as {distinct[0]!r:.50}, and the "
            f"limit is {MOST_LABELS:,}. Is that the right column?"
        )
    types = set(map(type, distinct))
    try:
        distinct = sorted(distinct)
    except TypeError:
        distinct.sort(key=repr)
    is_plain = len(types) == 1 and types < {bool, int, float, str}
    if is_plain and (plain := np.array(distinct)).tolist() == distinct:
        return plain
    return np.fromiter(distinct, object)  # Or NumPy would turn [1, "a"] into strings.


def numbered(labels: list[Any], classes: NDArray) -> NDArray[np.int64]:
    """Each label's index in `classes`, or -1."""
    numbers = {label: at for at, label in enumerate(classes.tolist())}
    return np.array([numbers.get(label, -1) for label in labels], np.int64)
