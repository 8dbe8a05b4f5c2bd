"""Word segmentation with character-to-word attention, and Korean spacing."""

from typing import TYPE_CHECKING

from gensim_hanja._core.extras import lazy_names

if TYPE_CHECKING:
    from gensim_hanja.segment.segmenter import Segmenter

__all__ = ["Segmenter"]

# Spacing lives in this package too, and must work without torch.
__getattr__ = lazy_names(__name__, {"Segmenter": "segmenter"}, {"Segmenter": "torch"})
