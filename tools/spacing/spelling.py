"""Mend the slips that writers make around bound nouns, negations and particles."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from kiwipiepy import Kiwi

_SYLLABLES = [chr(code) for code in range(0xAC00, 0xD7A4)]
_ENDS_IN_N, _ENDS_IN_L = "".join(_SYLLABLES[4::28]), "".join(_SYLLABLES[8::28])
# 데, 지 and 만 are missing because they are also endings, which one word alone cannot show.
_AFTER_MODIFIER = "것거게건걸겁수때줄뿐듯적척뻔만큼대로채편곳분"
_AFTER_NOUN = ("중", "쪽", "때", "등", "거", "것")
_NEGATIONS = ("안/MAG", "못/MAG")
_MAY_HIDE_ONE = re.compile(
    f"[{_ENDS_IN_N}{_ENDS_IN_L}][{_AFTER_MODIFIER}]|[가-힣][중쪽때]|[것거수줄적][같있없알모몰]|^[안못]."
)
_WORD = re.compile("[가-힣]+")
_MISSING_SPACE = re.compile(
    "(?<=[가-힣])(?=때문)"
    f"|(?<=[{_ENDS_IN_L}])(?=꺼(?:[야다예에임면라같니냐지]|\\b))"
    "|(?:(?<=\\b[내네니제너])|(?<=\\b누구))(?=꺼)"
    "|(?<=\\b(?:어떤|어느|다른|[이그저]런))(?=[것거게건걸])"
    f"|(?<=[{_ENDS_IN_N}])(?<![는인은던런])(?=지 (?:\\d+ ?(?:년|개월|달|주|일)|오래|얼마 ?안))"
)
_STRAY_SPACE = re.compile(
    "(?<=\\b수) (?=밖에)|(?<=[것거]) (?=뿐)"
    # At the end of a sentence, these are endings.
    f"|(?<=[{_ENDS_IN_L}]) (?=[게걸](?:요|[.!?~\\n]| ?[ㄱ-ㅣ]|$))"
    "|(?<=[^\\s.,?!]) (?=(?:[을를는의에]|에서|에게|에는|으로|처럼|부터|까지|입니다|이었다)\\b)"
)


def mend(lines: list[str], standard_words: set[str]) -> list[str]:
    """`standard_words` come from carefully edited text, and are never divided."""
    text = "\n".join(lines)
    words = sorted(filter(_MAY_HIDE_ONE.search, set(_WORD.findall(text)) - standard_words))
    divided = dict(_divisions(words))
    text = _WORD.sub(lambda word: divided.get(word[0], word[0]), text)
    return _STRAY_SPACE.sub("", _MISSING_SPACE.sub(" ", text)).split("\n")


def words_of(lines: Iterable[str]) -> set[str]:
    return set(_WORD.findall("\n".join(lines)))


def _divisions(words: list[str]) -> Iterator[tuple[str, str]]:
    for word, tokens in zip(words, Kiwi(num_workers=1).tokenize(words), strict=True):
        cuts = {0, len(word)}
        for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
            if _is_bound_noun(token, before, after):
                cuts.add(token.start)
                if after and after.tag[:2] in ("VV", "VA", "VX") and after.start >= token.end:
                    cuts.add(after.start)
        if len(tokens) > 1 and tokens[0].tagged_form in _NEGATIONS and tokens[1].tag[0] == "V":
            cuts.add(1)
        if len(cuts) > 2:
            yield word, " ".join(word[start:stop] for start, stop in pairwise(sorted(cuts)))


def _is_bound_noun(token: Any, before: Any, after: Any) -> bool:
    if token.tag != "NNB" and (token.form, token.tag) != ("때", "NNG"):
        return False
    if after and after.form == "하":  # 볼만하다 may be written as one word.
        return False
    if before is None:
        return token.form in ("것", "거", "수", "줄", "적")
    if before.end > token.start:
        return False
    if before.tag == "ETM":
        return token.form[0] in _AFTER_MODIFIER
    return before.tag == "NNG" and before.len > 1 and token.form in _AFTER_NOUN
