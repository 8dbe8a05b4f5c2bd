"""The trained sentence encoder."""

from gensim_hanja.vectors.encoder.trained import TrainedEncoder

__all__ = ["TrainedEncoder"]
