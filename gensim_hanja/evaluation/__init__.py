"""Scores for word vectors, Hanja tagging and segmentation."""

from typing import TYPE_CHECKING

from gensim_hanja._core.extras import lazy_names

if TYPE_CHECKING:
    from gensim_hanja.evaluation.analogy import evaluate_analogies
    from gensim_hanja.evaluation.report import evaluate
    from gensim_hanja.evaluation.similarity import evaluate_sentences, evaluate_similarity

__all__ = ["evaluate", "evaluate_analogies", "evaluate_sentences", "evaluate_similarity"]

# These need gensim, which the segmenter's and the tagger's scores do not.
_MODULES = {
    "evaluate": "report",
    "evaluate_analogies": "analogy",
    "evaluate_sentences": "similarity",
    "evaluate_similarity": "similarity",
}
__getattr__ = lazy_names(__name__, _MODULES)
