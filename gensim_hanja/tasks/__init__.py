"""The vectors at work: scikit-learn and PyTorch adapters, sentiment and headlines."""

from typing import TYPE_CHECKING

from gensim_hanja._core.extras import lazy_names

if TYPE_CHECKING:
    from gensim_hanja.tasks.embedding import HanjaEmbedding
    from gensim_hanja.tasks.headline.generator import HeadlineGenerator
    from gensim_hanja.tasks.sentiment.classifier import SentimentClassifier
    from gensim_hanja.tasks.text_classifier import TextClassifier
    from gensim_hanja.tasks.vectorizer import HanjaVectorizer

__all__ = [
    "HanjaEmbedding",
    "HanjaVectorizer",
    "HeadlineGenerator",
    "SentimentClassifier",
    "TextClassifier",
]

_MODULES = {
    "HanjaEmbedding": "embedding",
    "HanjaVectorizer": "vectorizer",
    "HeadlineGenerator": "headline.generator",
    "SentimentClassifier": "sentiment.classifier",
    "TextClassifier": "text_classifier",
}
_EXTRAS = dict.fromkeys(_MODULES, "tasks") | {
    "HanjaEmbedding": "torch",
    "HanjaVectorizer": "sklearn",
    "TextClassifier": "sklearn",
}
__getattr__ = lazy_names(__name__, _MODULES, _EXTRAS)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
