"""Word segmentation with character-to-word attention, and Korean spacing."""

from typing import TYPE_CHECKING, Any

from gensim_hanja.extras import require

if TYPE_CHECKING:
    from gensim_hanja.segment.segmenter import Segmenter

__all__ = ["Segmenter"]


def __getattr__(name: str) -> Any:
    # Spacing lives in this package too, and must work without torch.
    if name != "Segmenter":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return require(f"{__name__}.segmenter", "torch").Segmenter
