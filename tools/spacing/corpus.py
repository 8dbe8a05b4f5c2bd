"""Gather well-spaced Korean sentences: one training and one development file a source."""

import argparse
import csv
import json
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from gensim_hanja.text.reading import read_lines

SENTENCE_END = re.compile(r"(?<=[가-힣][.?!]) ")
HANGUL = re.compile("[가-힣]{2}")
# The treebank puts spaces around these, which nobody types.
TREEBANK_SPACING = re.compile(r"""[()%'"`<>\[\]~-]| [,.?!]""")
RUN_ON = re.compile("[가-힣]{8}")
SHORTEST, LONGEST = 4, 200
JOINED_LENGTH = 90
DEV_LINES = 600
CONTEXT_BITS = 24


def passages(paragraphs: Iterable[str]) -> Iterator[str]:
    """Cut into sentences, leaving short neighbours joined so that the gap between is learnt."""
    for paragraph in paragraphs:
        passage = ""
        for sentence in SENTENCE_END.split(paragraph):
            if passage and len(passage) + len(sentence) > JOINED_LENGTH:
                yield passage
                passage = ""
            passage = f"{passage} {sentence}"
        yield passage


def read_sources(data: Path) -> dict[str, Iterable[str]]:
    press = [json.loads(line) for line in read_lines(data / "headlines/govpress.jsonl.xz")]
    examples = map(json.loads, read_lines(data / "hanja/krdict-examples.jsonl.gz"))
    wiki = (line for path in sorted(data.glob("wiki/*.xz")) for line in read_lines(path))
    kaist = read_lines(data / "segmentation/ko_kaist_space.train.txt.xz")
    news = read_lines(data / "eval/ynat_dacon_train.tsv.xz")
    reviews = csv.DictReader(read_lines(data / "nsmc/ratings_train.txt.xz"), delimiter="\t")
    return {
        "wiki": passages(wiki),
        "press": passages(line for release in press for line in release["body"].split("\n")),
        "titles": [release["title"] for release in press] + [row.split("\t")[1] for row in news],
        "kaist": (line for line in kaist if not TREEBANK_SPACING.search(line)),
        # The other fifth is the Hanja tagger's test set.
        "dictionary": (row["text"] for row in examples if zlib.crc32(row["text"].encode()) % 5),
        "reviews": (row["document"] for row in reviews),
    }


def clean(lines: Iterable[str], taken: set[str]) -> list[str]:
    """Distinct Korean lines whose unspaced text is not yet in `taken`, which grows."""
    kept = []
    for line in lines:
        words = unicodedata.normalize("NFC", line).split()
        text = "".join(words)
        if SHORTEST <= len(text) <= LONGEST and text not in taken and HANGUL.search(text):
            taken.add(text)
            kept.append(" ".join(words))
    return kept


def gaps(lines: list[str]) -> tuple[list[np.ndarray], np.ndarray, np.ndarray]:
    """For the gap before each character: its hashed contexts, whether it is spaced, its line."""
    codes = np.frombuffer("\n".join(lines).encode("utf-32-le"), np.uint32)
    is_space = codes == ord(" ")
    spaced, codes = np.roll(is_space, 1)[~is_space], codes[~is_space]
    contexts = []
    for shifts in ((2, 1, 0), (1, 0, -1)):
        key = np.zeros_like(codes)
        for shift in shifts:
            key = (key ^ np.roll(codes, shift)) * np.uint32(0x9E3779B1)
        contexts.append(key >> (32 - CONTEXT_BITS))
    return contexts, spaced, np.cumsum(codes == ord("\n"))


def well_spaced(reviews: list[str], edited: list[str]) -> list[str]:
    """Reviews that never omit a space which edited text nearly always has in that context."""
    known_contexts, known_spaced, _ = gaps(edited)
    contexts, spaced, line_of = gaps(reviews)
    seen = np.zeros(len(spaced))
    seen_spaced = np.zeros(len(spaced))
    for known, context in zip(known_contexts, contexts, strict=True):
        seen += np.bincount(known, minlength=1 << CONTEXT_BITS)[context]
        seen_spaced += np.bincount(known[known_spaced], minlength=1 << CONTEXT_BITS)[context]
    careless = set(line_of[~spaced & (seen_spaced > 0.9 * (seen + 0.5))].tolist())
    return [line for i, line in enumerate(reviews) if i not in careless and not RUN_ON.search(line)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder of the source corpora")
    parser.add_argument("work", type=Path, help="folder to write to")
    args = parser.parse_args()
    held_out = [*args.data.glob("segmentation/ko_*_space.test.txt")]
    held_out.append(args.data / "segmentation/ko_kaist_space.dev.txt")
    taken = {"".join(line.split()) for path in held_out for line in read_lines(path)}
    sources = {name: clean(lines, taken) for name, lines in read_sources(args.data).items()}
    edited = sources["wiki"][::2] + sources["dictionary"] + sources["kaist"]
    sources["reviews"] = well_spaced(sources["reviews"], edited)
    args.work.mkdir(parents=True, exist_ok=True)
    for name, lines in sources.items():
        # The end of a source, so that few development lines share a document with training.
        for split, part in (("train", lines[:-DEV_LINES]), ("dev", lines[-DEV_LINES:])):
            (args.work / f"{name}.{split}.txt").write_text("\n".join(part) + "\n", "utf-8")
        print(f"{name}: {len(lines):,} lines, {sum(map(len, lines)):,} characters")


if __name__ == "__main__":
    main()
