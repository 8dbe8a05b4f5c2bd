"""Protected names: where they stand, and what may stay attached to them."""

import re
from collections.abc import Iterable, Iterator

from gensim_hanja.segment.graphemes import graphemes

_SUFFIXES = "[들님네쯤용별식형급판점산제적화성권행표]|끼리|짜리"
# These are never words of their own, where 이 is also "this", and 나 "I".
_SURE_PARTICLES = (
    "[가은는을를의엔도과와랑께뿐]|으?[로론루]|에[서선게겐다]?|한[테텐]|부[터턴]|까[지진]"
    "|처럼|마다|조차"
)
_PARTICLES = (
    f"{_SURE_PARTICLES}|[이만나야아요두서선든]|보[다단]|치[고곤]|마저|밖에|만큼|대로|하고|더러|커녕"
    "|마냥|같이|따라|말고"
)
# The copula, and the suffixes that make a predicate, take endings without number.
_PREDICATE_STARTS = (
    "이[었에예야여다라란랑랍래랬네지죠고구군면니냐던든요나잖거겠긴기길며므어자신세시셨십오더]"
    "|인[데가지듯거걸줄]|일[까지걸세뿐듯]|임[을은에이]|[인일임다고구지죠냐니네래란라면](?![가-힣])"
    "|입니|였|[예에네군지]요|여[서도야]|라[고구는서도면니며]|거든|잖|든[지가]|니까|지만|더[라군]"
    "|[하해했한할함합되돼됐된될됨됩]|시[키켜켰킨킬]|스[럽러런]|답[다게지]|다[운워]"
)
_MAY_ATTACH = re.compile(
    f"(?=[가-힣])(?:{_SUFFIXES}){{0,2}}(?:{_PARTICLES}){{0,3}}(?:(?![가-힣])|{_PREDICATE_STARTS})"
    "|[\\Wㄱ-ㆎ_]"
)
_MUST_ATTACH = re.compile(f"(?:들(?![가-힣])|들?(?:{_SURE_PARTICLES}){{1,2}})(?![가-힣])")


class ProtectedWords:
    """Names that are spaced exactly as given."""

    def __init__(self, names: Iterable[str]):
        if isinstance(names, str):
            raise TypeError(f"protected must be a list of words, such as [{names!r}]")
        self._parts = {}
        self._lengths: dict[str, set[int]] = {}
        for name in names:
            parts = graphemes(name)[1].split()
            if key := "".join(parts):
                self._parts[key] = parts
                self._lengths.setdefault(key[0], set()).add(len(key))

    def find(self, text: str) -> Iterator[tuple[int, list[str]]]:
        """Where names start in unspaced `text`, and their parts; leftmost, then longest."""
        if not self._parts:
            return
        free_from = 0
        for start, character in enumerate(text):
            if start >= free_from and character in self._lengths:
                keys = [text[start : start + length] for length in self._lengths[character]]
                if key := max((key for key in keys if key in self._parts), key=len, default=""):
                    yield start, self._parts[key]
                    free_from = start + len(key)


def disguise(text: str, names: list[tuple[int, int]]) -> str:
    """The text with a Latin word for each name, which the model takes for one whole noun."""
    parts, written = [], 0
    for start, stop in names:
        parts += [text[written:start], "A" * (stop - start)]
        written = stop
    return "".join([*parts, text[written:]])


def may_attach(word: str) -> bool:
    """Whether it consists of particles, suffixes and the copula, or starts with punctuation."""
    return bool(_MAY_ATTACH.match(word))


def must_attach(word: str) -> bool:
    """Whether it can be nothing but particles."""
    return bool(_MUST_ATTACH.match(word))
