"""Korean word vectors for gensim, with jamo and Hanja n-grams."""

import sys
from typing import TYPE_CHECKING

from gensim_hanja._core.extras import FallbackFinder, lazy_names

if TYPE_CHECKING:
    from gensim_hanja.hanja.lemmas import lemmatize
    from gensim_hanja.hanja.tagger import HanjaTagger, Span
    from gensim_hanja.keyedvectors import HanjaKeyedVectors, pretrained
    from gensim_hanja.model import HanjaFastText
    from gensim_hanja.search.index import TextIndex
    from gensim_hanja.segment.spacing import restore_spacing
    from gensim_hanja.text.corpus import KoreanCorpus

__all__ = [
    "HanjaFastText",
    "HanjaKeyedVectors",
    "HanjaTagger",
    "KoreanCorpus",
    "Span",
    "TextIndex",
    "lemmatize",
    "pretrained",
    "restore_spacing",
]

# Importing gensim takes most of a second, which the tagger and `--help` should not pay.
_MODULES = {
    "HanjaFastText": "model",
    "HanjaKeyedVectors": "keyedvectors",
    "HanjaTagger": "hanja.tagger",
    "KoreanCorpus": "text.corpus",
    "Span": "hanja.tagger",
    "TextIndex": "search.index",
    "lemmatize": "hanja.lemmas",
    "pretrained": "keyedvectors",
    "restore_spacing": "segment.spacing",
}
__getattr__ = lazy_names(__name__, _MODULES)
# Released pickles name modules that have moved.
sys.meta_path.append(FallbackFinder(__name__, f"{__name__}.formats.migration"))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
