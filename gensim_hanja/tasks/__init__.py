"""The vectors at work: scikit-learn and PyTorch adapters, sentiment and headlines."""

from typing import TYPE_CHECKING, Any

from gensim_hanja.extras import require

if TYPE_CHECKING:
    from gensim_hanja.tasks.embedding import HanjaEmbedding
    from gensim_hanja.tasks.headline.generator import HeadlineGenerator
    from gensim_hanja.tasks.sentiment.classifier import SentimentClassifier
    from gensim_hanja.tasks.vectorizer import HanjaVectorizer

__all__ = ["HanjaEmbedding", "HanjaVectorizer", "HeadlineGenerator", "SentimentClassifier"]

# Each name's module, and the extra that it needs.
_HOMES = {
    "HanjaEmbedding": ("embedding", "torch"),
    "HanjaVectorizer": ("vectorizer", "sklearn"),
    "HeadlineGenerator": ("headline.generator", "tasks"),
    "SentimentClassifier": ("sentiment.classifier", "tasks"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, extra = _HOMES[name]
    return getattr(require(f"{__name__}.{module}", extra), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
