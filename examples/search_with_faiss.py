"""Search more texts than fit in memory: python examples/search_with_faiss.py FILE QUERY.

FILE has one text a line, and is only ever read in batches. FAISS (`pip install faiss-cpu`) keeps
40 bytes of each text, where `TextIndex` keeps about 700, and finds the candidates by meaning.
A small `TextIndex` then ranks those by their words too.
"""

import random
from collections.abc import Iterable
from itertools import batched
from pathlib import Path

import click
import faiss

from gensim_hanja import TextIndex
from gensim_hanja.text.reading import read_lines
from gensim_hanja.vectors.encoder import TrainedEncoder

SAMPLE, BATCH, CANDIDATES = 50_000, 50_000, 500
FEWEST_TO_COMPRESS = 10_000


def sample_of(lines: Iterable[str]) -> list[str]:
    """Drawn evenly from the whole file, which may be sorted by topic."""
    sample: list[str] = []
    rng = random.Random(0)
    for seen, line in enumerate(lines):
        if seen < SAMPLE:
            sample.append(line)
        elif (at := rng.randrange(seen + 1)) < SAMPLE:
            sample[at] = line
    return sample


def build(file: str) -> faiss.Index:
    encode = TrainedEncoder.default().encode
    sample = encode(sample_of(read_lines(file)))
    layout = "IVF256,PQ32np" if len(sample) >= FEWEST_TO_COMPRESS else "Flat"
    index = faiss.index_factory(sample.shape[1], layout, faiss.METRIC_INNER_PRODUCT)
    index.train(sample)
    for lines in batched(read_lines(file), BATCH, strict=False):
        index.add(encode(lines))  # An empty line is a zero vector, so ids stay line numbers.
    if layout != "Flat":
        index.nprobe = 32
    return index


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@click.argument("query")
@click.option("--keep", type=Path, help="File for FAISS's index, reused if it exists.")
def main(file: str, query: str, keep: Path | None) -> None:
    if keep and keep.exists():
        index = faiss.read_index(str(keep), faiss.IO_FLAG_MMAP)
    else:
        index = build(file)
        if keep:
            faiss.write_index(index, str(keep))
    _, ids = index.search(TrainedEncoder.default().encode([query]), CANDIDATES)
    wanted = set(ids[0].tolist())
    # A service would fetch these from its database.
    found = [(at, line) for at, line in enumerate(read_lines(file)) if at in wanted]
    for hit in TextIndex(line for _, line in found).search(query):
        print(f"{hit.score:.3f}\t{found[hit.index][0] + 1}\t{hit.text}")


if __name__ == "__main__":
    main()
