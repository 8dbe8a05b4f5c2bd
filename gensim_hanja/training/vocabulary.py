"""Choose the vocabulary from token counts, by gensim's rules."""

import logging
from collections.abc import Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from gensim.utils import keep_vocab_item

from gensim_hanja.text import tokenizer_names
from gensim_hanja.text.corpus import KoreanCorpus
from gensim_hanja.training.counting import TokenCounter, TrimRule
from gensim_hanja.training.folding import fold_spellings
from gensim_hanja.training.sampling import as_thresholds, keep_chances
from gensim_hanja.training.settings import Settings
from gensim_hanja.training.source import Source
from gensim_hanja.vectors import lookup
from gensim_hanja.vectors.state import TREE_ATTRIBUTES
from gensim_hanja.vectors.store import RowStore
from gensim_hanja.vectors.vocabulary import ALWAYS_KEPT, Vocabulary

logger = logging.getLogger(__name__)


class EmptyVocabularyError(ValueError, RuntimeError):
    """No word was kept. gensim raises a `RuntimeError` for this, once it trains."""


class Counted(NamedTuple):
    tokens: dict[str, int]
    words: int
    sentences: int


class Selection(NamedTuple):
    counts: dict[str, int]
    """Of every key that the corpus has, kept or not."""
    kept: list[str]
    kept_counts: np.ndarray
    chances: np.ndarray
    """With which each kept word survives subsampling."""
    glosses: dict[str, str]
    min_count: int
    """Raised where `max_final_vocab` demands it."""

    def report(self) -> dict[str, int]:
        return {
            "drop_unique": len(self.counts) - len(self.kept),
            "retain_total": int(self.kept_counts.sum()),
            "downsample_unique": int((self.chances < 1).sum()),
            "downsample_total": int(self.chances @ self.kept_counts),
            "num_retained_words": len(self.kept),
        }


def checked_update(store: RowStore, update: bool) -> bool:
    """A warm start's first corpus is an update too."""
    if update and not len(store.vectors):
        raise RuntimeError(
            "there is no vocabulary to update: call build_vocab without update first"
        )
    return update or (store.is_warm and not len(store.own))


def count(
    source: Source, store: RowStore, floor: int, max_types: int | None, trim_rule: TrimRule | None
) -> Counted:
    """Of the tokens that occur under `floor` times, only those that may add to a key are listed."""
    counter = TokenCounter(1 if store.is_warm else floor, max_types, trim_rule)
    known = store.vocabulary
    counter.add_all(source.batches())
    words = [] if store.is_warm else [key for key in known.index if isinstance(key, str)]
    return Counted(counter.counts(also=[*words, *known.senses]), counter.words, counter.sentences)


def select_words(
    raw: Mapping[str, int], known: Vocabulary, settings: Settings, trim_rule: TrimRule | None
) -> Selection:
    min_count, max_words = settings.min_count, settings.max_final_vocab
    folded = fold_spellings(raw, known, min_count)
    keys = list(folded.counts)
    counts = np.fromiter(folded.counts.values(), np.int64, len(keys))
    if max_words is not None and max_words < len(counts):
        min_count = max(min_count, int(np.sort(counts)[::-1][max_words]) + 1)
    if trim_rule is None:
        chosen = np.flatnonzero(counts >= min_count)
    else:
        pairs = folded.counts.items()
        chosen = np.flatnonzero([keep_vocab_item(*pair, min_count, trim_rule) for pair in pairs])
    if settings.sorted_vocab and not len(known):  # Among equals, gensim puts the last seen first.
        chosen = chosen[np.argsort(counts[chosen], kind="stable")[::-1]]
    kept, counts = [keys[at] for at in chosen.tolist()], counts[chosen]
    chances = keep_chances(counts, settings.sample_for(int(counts.sum())))
    return Selection(folded.counts, kept, counts, chances, folded.glosses, min_count)


def add_words(store: RowStore, selection: Selection, null_word: bool) -> None:
    """Append the new keys, and bring counts and subsampling up to date."""
    known = store.vocabulary
    if not selection.kept and not store.trained_count:
        raise EmptyVocabularyError(
            f"no word occurs min_count={selection.min_count} times. Lower min_count, "
            "or check that the corpus has text, split into tokens."
        )
    old_counts = np.array([selection.counts.get(key, 0) for key in known.keys], np.int64)
    kept = np.array([known.index.get(key, -1) for key in selection.kept], np.int64)
    is_new = kept < 0
    new = list(compress(selection.kept, is_new.tolist()))
    kept[is_new] = range(len(known), len(known) + len(new))
    known.append(new)
    store.extractor.glosses.update((k, selection.glosses[k]) for k in new if k in selection.glosses)
    added = np.concatenate([old_counts, selection.kept_counts[is_new]])
    known.attributes["count"] = known.column("count", 0).astype(np.int64) + added
    known.attributes["sample_int"] = known.column("sample_int", ALWAYS_KEPT).astype(np.uint32)
    known.attributes["sample_int"][kept] = as_thresholds(selection.chances)
    if null_word:
        add_null_word(store)
    store.vocabulary_changed()
    logger.info("min_count=%i keeps %i words, %i new", selection.min_count, len(kept), len(new))


def add_null_word(store: RowStore) -> None:
    if "\0" not in store.vocabulary.index:
        store.vocabulary.append(["\0"])
        store.vocabulary.attributes["count"][-1] = 1
        store.vocabulary_changed()


def resample(store: RowStore, settings: Settings) -> None:
    """Work out the subsampling again, after `sample` has changed."""
    counts = store.vocabulary.column("count", 1)
    chances = keep_chances(counts, settings.sample_for(int(counts.sum())))
    store.vocabulary.attributes["sample_int"] = as_thresholds(chances)


def remember_tokenizer(store: RowStore, source: Source) -> None:
    """A warm start's keys are lemmas, whatever tokens it is given."""
    tokenizer = source.sentences.tokenizer if isinstance(source.sentences, KoreanCorpus) else None
    description = None if tokenizer is None else tokenizer_names.describe(tokenizer)
    if not store.is_warm or lookup.gives_lemmas(description):
        store.tokenizer = description
        store.changed()


def borrowed(like: RowStore, other: KeyedVectors) -> RowStore:
    """An empty store with the settings of `like`, and a copy of another model's vocabulary."""
    store = like.emptied()
    attributes = {k: np.array(v) for k, v in other.expandos.items() if k not in TREE_ATTRIBUTES}
    store.vocabulary = Vocabulary(store.extractor, other.index_to_key, attributes)
    if ours := getattr(other, "store", None):
        store.extractor.glosses, store.tokenizer = dict(ours.extractor.glosses), ours.tokenizer
    return store
