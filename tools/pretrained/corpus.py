"""The training text as lemmas, and the words that may become keys."""

import pickle
import re
from collections import Counter
from itertools import batched
from pathlib import Path

import numpy as np

from gensim_hanja import lemmatize
from gensim_hanja._core.files import replacing
from tools.sources import Sources

# How often each genre is read in an epoch. Everyday text is scarce beside Wikipedia.
REPEATS = {
    "wiki": 1, "press": 1, "reviews": 2, "examples": 3, "definitions": 2, "spoken": 2,
    "kaist": 2, "news": 2, "books": 2, "tales": 2,
}  # fmt: skip
_BLOCK_LINES = 200
_LEAST_COUNT, _PUBLIC_COUNT = 12, 10

_SURNAMES = (
    "김이박최정강조윤장임한오서신권황안송전홍유류고문양손배백허남심노하곽성차주우구민나진지엄채원천방"
    "공현함변염여추도소석선설마길연위표명기반라왕금옥육인맹제모탁국어은편용예경봉사부가복태목형피두감"
)
_TITLES = "님 씨 과장 팀장 국장 실장 사무관 서기관 주무관 연구관 연구사 기자 교수 대표".replace(
    " ", "|"
)
_NAME_SHAPED = re.compile(
    f"(?:[{_SURNAMES}]|남궁|황보|제갈|선우|독고)[가-힣]{{2}}(?:{_TITLES})?|[김이박최][가-힣]"
)
_CONTACT_SHAPED = re.compile(r"@|\d{5}|\d{2,4}[-.]\d{3,4}|[A-Za-z0-9]\.[A-Za-z]{2}|[a-z]{3}\d{2}")
_HANGUL = re.compile("[가-힣ㄱ-ㅣ]+")


def write_lemmas(sources: Sources, genre: str, work: Path) -> None:
    """Write GENRE.lemmas and its counts, unless they are there."""
    if (work / f"{genre}.counts").exists():
        return
    counts: Counter[str] = Counter()
    with replacing(work / f"{genre}.lemmas") as stream:
        for lines in batched(sources.paragraphs(genre), 2000, strict=False):
            text = "\n".join(map(" ".join, lemmatize(lines, unspaced=True)))
            counts.update(text.split())
            stream.write(f"{text}\n".encode())
    (work / f"{genre}.counts").write_bytes(pickle.dumps({w: n for w, n in counts.items() if n > 1}))


def mixed_corpus(work: Path) -> Path:
    """All genres in one file, in shuffled blocks."""
    path = work / "mixed.txt"
    if not path.exists():
        blocks = []
        for genre, repeats in REPEATS.items():
            with (work / f"{genre}.lemmas").open("rb") as lines:
                blocks += list(map(b"".join, batched(lines, _BLOCK_LINES, strict=False))) * repeats
        with replacing(path) as stream:
            stream.writelines(
                blocks[at] for at in np.random.default_rng(0).permutation(len(blocks))
            )
    return path


def key_counts(sources: Sources, work: Path) -> dict[str, int]:
    """The lemmas that may be keys, with their counts in the mixed corpus.

    What looks like a name or a handle must be a word of the dictionary or common in Wikipedia,
    which writes of public figures. What looks like an address or a telephone number never passes.
    """
    by_genre = {genre: pickle.loads((work / f"{genre}.counts").read_bytes()) for genre in REPEATS}
    headwords = {entry.word for entry in sources.dictionary() if entry.is_basic}
    totals: Counter[str] = Counter()
    for genre, counts in by_genre.items():
        totals.update({word: count * REPEATS[genre] for word, count in counts.items()})

    def is_public(word: str) -> bool:
        if word in headwords:
            return True
        if _CONTACT_SHAPED.search(word):
            return False
        may_be_private = _NAME_SHAPED.fullmatch(word) or not _HANGUL.fullmatch(word)
        return not may_be_private or by_genre["wiki"].get(word, 0) >= _PUBLIC_COUNT

    return {word: n for word, n in totals.most_common() if n >= _LEAST_COUNT and is_public(word)}
