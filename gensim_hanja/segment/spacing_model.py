"""Run the shipped spacing network with ONNX Runtime."""

import json
import lzma
import os
from pathlib import Path
from types import ModuleType

import numpy as np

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
        onnxruntime = _without_telemetry()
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


def _without_telemetry() -> ModuleType:
    """ONNX Runtime, which by default reports its use to Microsoft and keeps an identifier."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Read when the library starts.
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # For a program that had imported it already.
    return onnxruntime
