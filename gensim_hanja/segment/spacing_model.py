"""Run the shipped spacing network with ONNX Runtime."""

import json
import lzma
from pathlib import Path

import numpy as np
import onnxruntime

from gensim_hanja.segment.folding import fold
from gensim_hanja.segment.vocabulary import Vocabulary, padded_codes

DATA = Path(__file__).with_name("data")
GRAPH_FILE = "spacing.onnx"
VOCABULARY_FILE = "spacing.json.xz"
FORMAT_VERSION = 1


class SpacingModel:
    """The graph and vocabulary that tools/spacing/export.py wrote to `folder`."""

    def __init__(self, folder: Path = DATA):
        saved = json.loads(lzma.decompress((folder / VOCABULARY_FILE).read_bytes()))
        if saved["format_version"] != FORMAT_VERSION:
            raise ValueError(f"{folder} does not hold a spacing model of format {FORMAT_VERSION}")
        self.transitions = np.array(saved["transitions"], np.float32)
        self._vocabulary = Vocabulary.from_json(saved["lexicons"])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The operators are too small to share; batches are not.
        options.enable_mem_pattern = False  # It would keep a plan for every input shape.
        self._session = onnxruntime.InferenceSession(
            (folder / GRAPH_FILE).read_bytes(), options, providers=["CPUExecutionProvider"]
        )

    def score_batch(self, texts: list[str]) -> np.ndarray:
        """Label scores of unspaced texts, as (time, batch, 4)."""
        codes = fold(padded_codes(texts))
        inputs = {
            "characters": self._vocabulary.characters.covering(codes),
            "words": self._vocabulary.words.covering(codes),
            "lengths": np.array([len(text) for text in texts], np.int32),
        }
        return self._session.run(["scores"], inputs)[0]
