"""After a warm start, place each word among the pretrained vectors by its use in the corpus.

Training drags frequent words away from all those that the corpus lacks, so its rows are not shown.
A word's output vector sums up its contexts and nothing else. A linear map from those to the
pretrained vectors, fitted on the words that have both, says where a word of such contexts belongs.
A new word goes there. A known word goes part of the way if it is frequent, and most of it if the
corpus clearly uses it in another sense.
"""

import numpy as np

from gensim_hanja._core.rows import Floats, unit_rows
from gensim_hanja.vectors.alignment import usual_for_count
from gensim_hanja.vectors.store import RowStore

# The counts at which the corpus gets half its say: in the fit, on a new word and on a known one.
_HALF_VOTE, _HALF_NEW, _HALF_KNOWN = 100, 10, 30
_RIDGE, _UNFITTED = 1.0, 0.3  # With few words to fit, the map is the identity times the second.
_USUAL_MOVE, _OTHER_SENSE_MOVE, _HALF_FREQUENT = 0.6, 0.75, 400
# How far a word's agreement with its contexts must fall short of that of equally frequent words.
_USUAL_SHORTFALL, _OTHER_SENSE = 0.1, 0.4
_PEERS = 100


def anchored(store: RowStore) -> Floats:
    """The vectors of all words. Those without rows are as they were."""
    anchors, counts = store.outputs.anchors, store.counts.astype(np.float32)
    assert anchors is not None
    is_known = store.vocabulary.column("pretrained_count", 0)[: len(anchors)] > 0
    contexts = store.own if store.outputs.syn1neg is None else store.outputs.syn1neg
    places = _places(contexts, unit_rows(anchors), is_known * counts / (counts + _HALF_VOTE))

    agreement = np.einsum("ij,ij->i", places, unit_rows(anchors))
    usual = usual_for_count(agreement, counts, _PEERS, is_known) if is_known.any() else agreement
    moves = np.interp(usual - agreement, [_USUAL_SHORTFALL, _OTHER_SENSE], [0, _OTHER_SENSE_MOVE])
    moves = np.maximum(moves, _USUAL_MOVE * counts / (counts + _HALF_FREQUENT))
    shares = np.where(
        is_known, moves * counts / (counts + _HALF_KNOWN), counts / (counts + _HALF_NEW)
    )
    vectors, lengths = np.array(store.vectors), np.linalg.norm(anchors, axis=1)
    length = np.median(lengths[is_known] if is_known.any() else lengths)
    lengths = np.where(is_known, lengths, length)[:, None]
    moved = anchors + shares[:, None] * (np.multiply(lengths, places) - anchors)
    vectors[: len(anchors)] = lengths * unit_rows(moved.astype(np.float32))
    return vectors


def _places(contexts: Floats, targets: Floats, votes: Floats) -> Floats:
    """Where the other words' ridge regression puts each word, as a unit vector."""
    features = unit_rows(contexts - contexts.mean(axis=0))
    features -= features.mean(axis=0)
    mean, identity = votes @ targets / max(votes.sum(), 1), np.eye(targets.shape[1], dtype="f")
    weighted = features.T * votes
    inverse = np.linalg.inv(weighted @ features + _RIDGE * identity)
    fitted = features @ (inverse @ (weighted @ (targets - mean) + _RIDGE * _UNFITTED * identity))
    leverages = (np.einsum("ij,ij->i", features @ inverse, features) * votes)[:, None]
    fitted -= leverages * (targets - mean)  # Up to its length, the fit without the word itself.
    # Regression shrinks towards the mean, where a word would be near to everything.
    return unit_rows(unit_rows(fitted) * np.sqrt(max(1 - mean @ mean, 0)) + mean)
