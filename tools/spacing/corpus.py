"""Gather well-spaced Korean sentences: one training and one development file a source."""

import argparse
import re
from collections.abc import Iterable, Iterator
from itertools import chain, cycle, islice
from pathlib import Path

from tools.sources import Sources, add_source_arguments
from tools.spacing.habits import Habits
from tools.spacing.spelling import mend, words_of

SENTENCE_END = re.compile(r"(?<=[가-힣][.?!]) ")
HANGUL = re.compile("[가-힣]{2}")
# The treebank puts spaces around these, which nobody types.
TREEBANK_SPACING = re.compile(r"""[()%'"`<>\[\]~-]| [,.?!]""")
SHORTEST, LONGEST = 4, 200
JOINED_LENGTH = 90
DEV_LINES = 1500
DETERMINERS = ("제", "내", "네", "제", "내", "그", "이", "우리")
# Training reads only this share of the two large sources' paragraphs.
WIKI_STEP, PRESS_STEP = 8, 10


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


def read_sources(sources: Sources) -> dict[str, Iterable[str]]:
    read = sources.paragraphs
    pairs = sources.similarities("korsts") + sources.similarities("klue")
    return {
        "spoken": reversed(list(read("spoken"))),
        "pairs": (text for pair in pairs for text in pair[:2]),
        "entailments": chain.from_iterable(reversed(sources.entailments())),
        "dictionary": read("examples"),
        "reviews": read("reviews"),
        "articles": passages(chain(read("tales"), read("books"), read("news"))),
        "kaist": (line for line in read("kaist") if not TREEBANK_SPACING.search(line)),
        "wiki": passages(islice(read("wiki"), 0, None, WIKI_STEP)),
        "press": passages(islice(read("press"), 0, None, PRESS_STEP)),
    }


def clean(lines: Iterable[str], taken: set[str]) -> list[str]:
    """Distinct Korean lines whose unspaced text is not yet in `taken`, which grows."""
    kept = []
    for line in lines:
        text = line.replace(" ", "")
        if SHORTEST <= len(text) <= LONGEST and text not in taken and HANGUL.search(text):
            taken.add(text)
            kept.append(line.strip())
    return kept


def harmonise(texts: dict[str, list[str]]) -> dict[str, list[str]]:
    """Give the sources one spelling: the standard one, and where it allows two, the usual one."""
    standard = words_of(texts["dictionary"])
    mended = iter(mend(list(chain.from_iterable(texts.values())), standard))
    texts = {name: list(islice(mended, len(lines))) for name, lines in texts.items()}
    pairs = texts["pairs"] + texts["entailments"]
    edited = Habits(texts["wiki"][::2] + texts["dictionary"] + texts["articles"] + pairs)
    for name in ("reviews", "spoken"):
        texts[name] = edited.well_spaced(texts[name])
    typed = Habits(pairs + texts["spoken"] + texts["reviews"])
    texts["dictionary"] = typed.with_auxiliaries_joined(texts["dictionary"])
    return texts


def with_determiners(phrases: list[str], nouns: set[str]) -> list[str]:
    """Short phrases after 제, 내 and the like, which edited text has less often than chat does."""
    chosen = [x for x in phrases if x.count(" ") < 3 and x.partition(" ")[0] in nouns]
    return [f"{word} {phrase}" for word, phrase in zip(cycle(DETERMINERS), chosen)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_source_arguments(parser)
    parser.add_argument("work", type=Path, help="folder to write to")
    args = parser.parse_args()
    taken: set[str] = set()
    sources = Sources(args.repositories, args.data, args.cache)
    texts = harmonise({name: clean(lines, taken) for name, lines in read_sources(sources).items()})
    nouns = {entry.word for entry in sources.dictionary() if entry.part_of_speech == "명사"}
    texts["dictionary"][:0] = with_determiners(texts["dictionary"][:-DEV_LINES], nouns)
    args.work.mkdir(parents=True, exist_ok=True)
    for name, lines in texts.items():
        # The end of a source, so that few development lines share a document with training.
        for split, part in (("train", lines[:-DEV_LINES]), ("dev", lines[-DEV_LINES:])):
            (args.work / f"{name}.{split}.txt").write_text("\n".join(part) + "\n", "utf-8")
        print(f"{name}: {len(lines):,} lines, {sum(map(len, lines)):,} characters")


if __name__ == "__main__":
    main()
