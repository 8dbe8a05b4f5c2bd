"""Read the sources of running text as documents. Test sentences are still among them."""

import html
import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gensim_hanja.text.reading import read_lines
from tools.sources.held_out import SENTENCE_END, read_rows

# CC BY 2.5, CC BY, and donated, expired or CC BY 4.0. The rest of the repository is left out.
BODDARI = {"news": "wikinews.txt", "books": "book_review01.txt", "tales": "fairytale01.txt"}
# The headline benchmark is scored on the latest releases.
LAST_PRESS_YEAR = 2025

_ARTICLE = re.compile(r'<doc id="\d+" url="[^"]*" title="(.*?)">\n.*?\n(.*?)</doc>', re.DOTALL)
_MARKUP = re.compile(r"<[^<>\n]*>|\(\s*[,;]?\s*\)")
_RESTRICTED = re.compile(r"공공누리\s*제?\s*[234]\s*유형")
_PRESS_BREAK = re.compile(r"\n\s*\n|[□■▣○◦❍▶▷◆◇※]|ㅇ ")
_BULLET = re.compile(r"^[^\w(\[‘“'\"「『]+|^ㅇ|^[①-⑳]|\*+")
_CONTACT = re.compile(r"\d{2,4}[-)]\s?\d{3,4}-\d{4}|\d{3,4}-\d{4}|[@☎☏]|https?:|www\.|\.kr\b")
_BOILERPLATE = re.compile(
    r"첨부|붙임|별첨|보도자료|자세한 (?:내용|사항)|문의|담당자|연락주|바랍니다|참고하"
)


class Document(NamedTuple):
    title: str  # "" where the source has none.
    paragraphs: list[str]


def tidy(text: str) -> str:
    """One NFC line with single spaces."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def wikipedia(repositories: Path) -> Iterator[Document]:
    for path in _files(repositories, "WordEmbedding/text/A[A-J]/wiki_*"):
        for title, body in _ARTICLE.findall(path.read_text("utf-8")):
            lines = _MARKUP.sub("", html.unescape(body)).split("\n")
            # Lines of a word or two are the headings of sections.
            yield Document(html.unescape(title), [line for line in lines if line.count(" ") > 2])


def press_releases(repositories: Path) -> Iterator[Document]:
    """Whole sentences only, each paragraph once, without contact details or stock phrases."""
    seen: set[int] = set()
    for path in _files(repositories, "gov-press-md/data/*/*/*/[0-9]*.md"):
        if int(path.parent.name[:4]) > LAST_PRESS_YEAR:
            continue
        head, _, rest = path.read_text("utf-8").partition("\n## 본문\n")
        body = rest.partition("\n## ")[0]
        if _RESTRICTED.search(body):
            continue
        paragraphs = []
        for block in _PRESS_BREAK.split(body):
            if (
                "다." in block
                and (paragraph := _press_prose(block))
                and hash(paragraph) not in seen
            ):
                seen.add(hash(paragraph))
                paragraphs.append(paragraph)
        yield Document(html.unescape(head.partition("\n# ")[2].partition("\n")[0]), paragraphs)


def _press_prose(block: str) -> str:
    sentences = SENTENCE_END.split(_BULLET.sub("", " ".join(html.unescape(block).split())))
    kept = (text for text in sentences if not (_CONTACT.search(text) or _BOILERPLATE.search(text)))
    whole, ending, _ = " ".join(kept).rpartition("다.")
    return whole + ending


def boddari(repositories: Path, genre: str) -> Iterator[Document]:
    for line in read_lines(repositories / "boddari/boddari/txt" / BODDARI[genre]):
        yield Document("", [line])


def reviews(repositories: Path, data: Path) -> Iterator[Document]:
    """A film's reviews are one document. Their ratings are never read."""
    test_ids = {row["id"] for row in read_rows(data / "nsmc/ratings_test.txt.xz")}
    for path in _files(repositories, "nsmc/raw/*.json"):
        rows = json.loads(path.read_text("utf-8"))
        texts = (row["review"] for row in rows if row["review_id"] not in test_ids)
        yield Document("", [html.unescape(text) for text in texts])


def _files(folder: Path, pattern: str) -> list[Path]:
    if not (paths := sorted(folder.glob(pattern))):
        raise FileNotFoundError(f"{folder} holds no {pattern}")
    return paths
