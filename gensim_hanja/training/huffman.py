"""The tree of hierarchical softmax. It must equal gensim's, ties included: no file holds it."""

import heapq
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray


class Paths(NamedTuple):
    """Word i passes `nodes[starts[i]:starts[i + 1]]` from the root, and turns by their `codes`."""

    starts: NDArray[np.int64]
    nodes: NDArray[np.int32]
    codes: NDArray[np.uint8]


class _Subtree(float):
    """Its count, by which alone the heap orders it."""

    __slots__ = ("number",)
    number: int


def assign_paths(wv: KeyedVectors) -> None:
    """Give each word its `point` and `code`."""
    starts, nodes, codes = _paths(wv.expandos["count"].tolist())
    spans = [slice(*ends) for ends in pairwise(starts.tolist())]
    for name, values in (("point", nodes.view(np.uint32)), ("code", codes)):
        wv.expandos[name] = np.fromiter(map(values.__getitem__, spans), object, len(spans))


def paths_of(wv: KeyedVectors) -> Paths:
    codes = wv.expandos.get("code")
    if codes is None or not isinstance(codes[-1], np.ndarray):  # Not built, or words were added.
        assign_paths(wv)
    nodes, codes = wv.expandos["point"], wv.expandos["code"]
    starts = np.cumsum([0, *map(len, codes)], dtype=np.int64)
    return Paths(
        starts, np.concatenate(nodes).astype(np.int32), np.concatenate(codes).astype(np.uint8)
    )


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
