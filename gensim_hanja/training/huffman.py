"""The tree of hierarchical softmax. It equals gensim's, ties included, for imports to rely on."""

import heapq
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gensim_hanja._core.ragged import Ragged
from gensim_hanja._core.rows import Floats, resized
from gensim_hanja._core.stored import as_floats
from gensim_hanja.vectors.store import RowStore


class Paths(NamedTuple):
    """Word i passes `nodes[starts[i]:starts[i + 1]]` from the root, and turns by their `codes`."""

    starts: NDArray[np.int64]
    nodes: NDArray[np.int32]
    codes: NDArray[np.uint8]


class _Subtree(float):
    """Its count, by which alone the heap orders it."""

    __slots__ = ("number",)
    number: int


class Tree:
    """The paths that `syn1` goes with, and the counts that they were made from."""

    def __init__(self, counts: NDArray[np.int64], paths: Any = None) -> None:
        self.counts = counts
        if paths is not None:
            self.paths = Paths(*paths)

    @classmethod
    def of_stock(cls, attributes: dict[str, Any]) -> "Tree":
        counts, codes = np.array(attributes["count"]), attributes.get("code", [None])
        if not isinstance(codes[-1], np.ndarray):  # Not built, or words were added.
            return cls(counts)
        starts = np.cumsum([0, *map(len, codes)], dtype=np.int64)
        nodes = np.concatenate(attributes["point"]).astype(np.int32)
        return cls(counts, (starts, nodes, np.concatenate(codes).astype(np.uint8)))

    @cached_property
    def paths(self) -> Paths:
        return _paths(self.counts.tolist())

    def to_state(self) -> dict[str, Any]:
        return {"counts": self.counts, "paths": list(self.paths)}

    def reordered(self, order: NDArray[np.intp]) -> "Tree":
        """Words beyond the tree get empty paths, until training makes a new one."""
        missing = (0, max(len(order) - len(self.counts), 0))
        starts = np.pad(self.paths.starts, missing, mode="edge")
        nodes, codes = (Ragged(values, starts).select(order) for values in self.paths[1:])
        return Tree(np.pad(self.counts, missing)[order], (nodes.starts, nodes.values, codes.values))


def update_tree(store: RowStore) -> None:
    """Let the tree follow the counts, and give each word gensim's `point` and `code`."""
    outputs, counts = store.outputs, store.counts
    is_current = outputs.tree is not None and np.array_equal(outputs.tree.counts, counts)
    if not is_current:
        tree = Tree(counts)
        if outputs.tree is not None and outputs.syn1 is not None:
            outputs.syn1 = _carried_over(outputs.syn1, outputs.tree.paths, tree.paths)
        outputs.tree = tree
    attributes, (starts, nodes, codes) = store.vocabulary.attributes, outputs.tree.paths
    if not is_current or "code" not in attributes:
        spans = [slice(*ends) for ends in pairwise(starts.tolist())]
        spans += [slice(0)] * (len(store.vocabulary) - len(spans))
        for name, values in (("point", nodes.view(np.uint32)), ("code", codes)):
            attributes[name] = np.fromiter(map(values.__getitem__, spans), object, len(spans))


def _carried_over(rows: Floats, old: Paths, new: Paths) -> Floats:
    """Node rows for a new tree that predict as the old ones did, to first order.

    A word's signed path adds up to one output vector. A node is half the difference between the
    mean vectors of its two sides, where each turn below it halves a word's share.
    """
    words = len(new.starts) - 1
    signs = 1 - 2 * old.codes.astype(np.float32)
    sums = sparse.csr_array((signs, old.nodes, old.starts), (len(old.starts) - 1, len(rows)))
    sums = sums @ as_floats(rows)
    heights = np.repeat(new.starts[1:], np.diff(new.starts)) - np.arange(len(new.nodes))
    shares = (1 - 2 * new.codes.astype(np.float32)) * np.exp2(-heights, dtype=np.float32)
    means = sparse.csc_array((shares, new.nodes, new.starts), (words, words))
    return resized(means @ resized(sums[:words], words), words)


def _paths(counts: list[int]) -> Paths:
    words, merged = len(counts), np.array(_merged_in_order(counts), np.intp)
    ranks = np.empty(len(merged), np.intp)  # Merge k joins the subtrees of ranks 2k and 2k + 1.
    ranks[merged] = np.arange(len(merged))
    levels = []
    climbers = subtrees = np.arange(words)
    while (is_below_root := subtrees < len(merged)).any():
        climbers, places = climbers[is_below_root], ranks[subtrees[is_below_root]]
        levels.append((climbers, places))
        subtrees = words + places // 2

    starts = np.zeros(words + 1, np.int64)
    for climbers, _ in levels:
        starts[climbers + 1] += 1
    starts = starts.cumsum()
    turns = np.empty(starts[-1], np.int32)
    for height, (climbers, places) in enumerate(levels, 1):
        turns[starts[climbers + 1] - height] = places
    return Paths(starts, turns // 2, (turns % 2).astype(np.uint8))


def _merged_in_order(counts: list[int]) -> list[int]:
    """The subtrees but the root, in pairs as they are joined. Words come first in the numbering."""
    heap = list(map(_Subtree, counts))
    for number, leaf in enumerate(heap):
        leaf.number = number
    heapq.heapify(heap)
    merged: list[int] = []
    for number in range(len(counts), 2 * len(counts) - 1):
        left, right = heapq.heappop(heap), heapq.heappop(heap)
        merged += left.number, right.number
        joined = _Subtree(left + right)
        joined.number = number
        heapq.heappush(heap, joined)
    return merged
