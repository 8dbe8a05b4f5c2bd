"""Write vectors for the Embedding Projector, at projector.tensorflow.org or in TensorBoard."""

import io
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from gensim_hanja._core.files import FilePath, replacing

MOST_POINTS = 100_000  # The Projector shows no more.
_ROWS_AT_ONCE = 4096
_CONFIG = 'embeddings {\n  tensor_path: "vectors.tsv"\n  metadata_path: "metadata.tsv"\n}\n'


def write_projector(wv: KeyedVectors, folder: FilePath, limit: int = MOST_POINTS) -> None:
    """Write `vectors.tsv`, `metadata.tsv` and `projector_config.pbtxt` into a folder.

    The first `limit` words are written, which in a trained model are the most frequent. The
    metadata has each one's count and Hanja, to search and colour by.
    """
    if limit < 1:
        raise ValueError(f"limit must be at least 1, not {limit}")
    target = Path(folder).expanduser()
    if "://" in str(folder) or target.is_file():
        raise NotADirectoryError(f"the Projector's three files need a local folder, not {folder}")
    target.mkdir(parents=True, exist_ok=True)
    keys = wv.index_to_key[:limit]
    counts = wv.expandos.get("count", np.zeros(len(keys), int))[: len(keys)].tolist()
    extractor = getattr(wv, "extractor", None)
    # Neither file takes the place of an older one until both are written.
    with (
        replacing(target / "vectors.tsv") as vectors,
        replacing(target / "metadata.tsv") as metadata,
        replacing(target / "projector_config.pbtxt") as config,
    ):
        config.write(_CONFIG.encode())
        metadata.write(b"word\tcount\thanja\n")
        for key, count in zip(map(str, keys), counts, strict=True):
            hanja = extractor.reading(key) if extractor else ""
            # The Projector knows no quoting, so a key's tabs and line ends become spaces.
            metadata.write(f"{' '.join(key.split())}\t{count}\t{hanja}\n".encode(errors="replace"))
        for start in range(0, len(keys), _ROWS_AT_ONCE):
            text = io.BytesIO()
            np.savetxt(text, wv[keys[start : start + _ROWS_AT_ONCE]], "%.6g", "\t")
            vectors.write(text.getvalue())
