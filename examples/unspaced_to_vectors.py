"""From Korean text with missing spaces to word vectors.

Usage: python examples/unspaced_to_vectors.py [CORPUS [WORD]]
"""

import sys
import tempfile
from itertools import product
from pathlib import Path

from gensim_hanja import HanjaFastText, KoreanCorpus
from gensim_hanja.tokenizers import SpacingTokenizer


def write_toy_corpus(path: Path) -> Path:
    who = ["학생이", "선생님이", "친구가", "아버지가", "어머니가"]
    when = ["어제", "아침에", "주말에", "오랜만에"]
    what = [
        "학교에서책을읽었다",
        "도서관에서책을빌렸다",
        "식당에서밥을먹었다",
        "시장에서과일을샀다",
    ]
    path.write_text("\n".join(map("".join, product(who, when, what))), encoding="utf-8")
    return path


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = sys.argv[1] if len(sys.argv) > 1 else write_toy_corpus(Path(folder, "toy.txt"))
        word = sys.argv[2] if len(sys.argv) > 2 else "학교에서"
        # The tokenizer runs on the first pass only; the epochs replay its output.
        corpus = KoreanCorpus(path, tokenizer=SpacingTokenizer())
        model = HanjaFastText(corpus)
        print("first sentence:", *next(iter(corpus)))
    for neighbour, similarity in model.wv.most_similar(word, topn=5):
        print(f"{neighbour}\t{similarity:.3f}")


if __name__ == "__main__":
    main()
