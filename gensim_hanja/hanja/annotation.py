"""Write a text's Hanja into it, in one of several styles, a piece at a time."""

import html
import json
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import Literal, NamedTuple, get_args

from gensim_hanja.hanja.notation import Span, write_inline

Style = Literal["brackets", "replace", "ruby", "json"]
STYLES: tuple[Style, ...] = get_args(Style)

_IN_MEMORY = 1 << 22  # Characters of a line's spans; more wait in a file.
_to_json = partial(json.dumps, ensure_ascii=False)


class Tagged(NamedTuple):
    """A piece of text, with the spans that the tagger found and those that its author glossed."""

    text: str
    found: list[Span]
    given: list[Span]

    def spans(self) -> list[Span]:
        return sorted(self.found + self.given) if self.given else self.found


def first_occurrences(pieces: Iterable[Tagged]) -> Iterator[Tagged]:
    """Drop each found span whose word has had the same Hanja before."""
    seen = set()
    for piece in pieces:
        firsts, given = [], set(piece.given)
        for span in piece.spans():
            word = unicodedata.normalize("NFC", piece.text[span.start : span.end] + span.hanja)
            if word not in seen and span not in given:
                firsts.append(span)
            seen.add(word)
        yield piece._replace(found=firsts)


def writer(style: Style) -> Callable[[Iterable[Tagged]], Iterator[str]]:
    """What turns the pieces of a text into the pieces of its annotated form."""
    match style:
        case "brackets":
            return lambda pieces: (write_inline(text, found) for text, found, _ in pieces)
        case "replace":
            return lambda pieces: (_rewritten(piece, "{1}", str) for piece in pieces)
        case "ruby":
            ruby = "<ruby>{0}<rt>{1}</rt></ruby>"
            return lambda pieces: (_rewritten(piece, ruby, html.escape) for piece in pieces)
        case "json":
            return _json_lines
    raise ValueError(f"unknown style {style!r}; choose from {', '.join(STYLES)}")


def _rewritten(piece: Tagged, template: str, escape: Callable[[str], str]) -> str:
    text, parts, copied = piece.text, [], 0
    for start, end, hanja in piece.found:
        parts += [escape(text[copied:start]), template.format(text[start:end], hanja)]
        copied = end
    return "".join([*parts, escape(text[copied:])])


def _json_lines(pieces: Iterable[Tagged]) -> Iterator[str]:
    """An object for each line; a piece is a line with its end, or a part of one."""
    length = None  # Of the open line so far.
    with SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="utf-8") as waiting:

        def closing() -> Iterator[str]:
            yield '", "spans": ['
            waiting.seek(0)
            yield from iter(partial(waiting.read, _IN_MEMORY), "")
            waiting.seek(0)
            waiting.truncate()
            yield "]}"

        for piece in pieces:
            if length is None:
                length = 0
                yield '{"text": "'
            yield _to_json(piece.text.removesuffix("\n"))[1:-1]
            if spans := [(start + length, end + length, h) for start, end, h in piece.spans()]:
                waiting.write(", " * bool(waiting.tell()) + _to_json(spans)[1:-1])
            length += len(piece.text)
            if piece.text.endswith("\n"):
                length = None
                yield from closing()
                yield "\n"
        if length is not None:
            yield from closing()
