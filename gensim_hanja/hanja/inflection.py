"""Split a word into its stem and its particles or endings, well enough to group its forms."""

import re
from collections.abc import Container
from functools import lru_cache, partial
from itertools import product
from unicodedata import normalize

from gensim_hanja.hanja.reader import WordReader

_CASES = (
    "에 에서 에게 에게서 한테 께 께서 로 으로 로서 으로서 로써 으로써 로부터 으로부터 와 과 "
    "보다 처럼 부터 까지 만 마다 조차 마저 만큼 대로 밖에 뿐"
)
_LAST_PARTICLES = "이 가 은 는 을 를 의 도 만 나 이나 부터 까지"
_COPULA = "다 며 고 자 지만 므로 라 라는 라고 라면 란 기도 기에 나 든 든지 요 야 랑"
_PAST_ENDINGS = "다 고 던 으며 으나 지만 는데"
_OTHER_TAILS = "인 일 임 임을 임에도 입니다 인데 인지 인가 엔 에선 론 으론 이에요 예요 이어서 여서"
NOUN_TAILS = frozenset(
    [
        *map("".join, product(["", *_CASES.split()], ["", *_LAST_PARTICLES.split()])),
        *map("".join, product(["", "이"], _COPULA.split())),
        *map("".join, product(["이었", "였"], _PAST_ENDINGS.split())),
        *_OTHER_TAILS.split(),
    ]
)
_LONGEST_TAIL = max(map(len, NOUN_TAILS))

_jamo = partial(normalize, "NFD")
_FINALS = str.maketrans("ㄴㄹㅁㅂㅆ", "\u11ab\u11af\u11b7\u11b8\u11bb")


def _any_of(endings: str) -> str:
    """A pattern in jamo. A lone consonant stands for the final of the syllable before it."""
    return f"(?:{'|'.join(_jamo(endings.translate(_FINALS)).split())})"


_QUOTING = "다 다고 다는 다면 다며 다가 다거나 다던"
_AFTER_ANY_STEM = _any_of(
    f"{_QUOTING} 고 고자 고는 고도 는 는데 는지 는가 지 지만 지는 지도 게 기 기도 기를 기에 "
    "기는 기로 기가 기까지 던 더니 더라도 도록 거나 자 네 네요 죠 습니다 습니까"
)
_AFTER_A_VOWEL = _any_of(  # After a consonant, 으 comes first.
    "ㄴ ㄴ데 ㄴ지 ㄴ가 ㄹ ㄹ까 ㄹ지 ㄹ수록 ㅁ ㅁ을 ㅁ에 ㅁ으로써 ㅂ니다 ㅂ니까 며 면 면서 면서도 "
    "나 니 므로 려 려고 려는 려면 러 라 라고 라는 세요"
)
_ENDING = "|".join(
    [_AFTER_ANY_STEM, _any_of("는 ㄴ") + _any_of(_QUOTING), _any_of("으") + "?" + _AFTER_A_VOWEL]
)
# 어 or 아 as a syllable, 여 after 하, or contracted into the stem's own vowel, as in 나와.
_FUSED_VOWELS = _jamo("아애어에여와왜워")[1::2]
_INFINITIVE = _jamo(f"(?:어|아|(?<=하)여|(?<=[{_FUSED_VOWELS}]))")
_VERB = re.compile(
    "(?P<stem>.+?[\u1161-\u11c2])"  # It ends with a vowel or a final.
    f"(?P<past>{_INFINITIVE}{_any_of('ㅆ ㅆ었')})?(?P<future>{_any_of('겠')})?"
    f"(?:(?P<ending>{_ENDING})|{_INFINITIVE}(?P<link>{_any_of('서 도 야 요')})?)"
)
# 나오, 마시, 되, 쓰 and 하 become 나와, 마셔, 돼, 써 and 해, as they do before a past ending.
_CONTRACTED = dict(zip(_jamo("오우이외으")[1::2], _jamo("와워여왜어")[1::2], strict=True))


def split_word(word: str, reader: WordReader, vocabulary: Container[str]) -> tuple[str, str]:
    """The stem and the inflection of a plain NFC word. A verb's stem ends in a hyphen.

    Examples
    --------
    >>> [split_word(word, WordReader.default(), ()) for word in ("학교에서는", "마셨다", "사과")]
    [('학교', '에서는'), ('마셔-', '-었다'), ('사과', '')]
    """
    noun = reader.search.noun_length(word)
    if noun and word[noun:] in NOUN_TAILS:
        is_plural = noun > 2 and word[noun - 1] == "들" and word[: noun - 1] in vocabulary
        return word[: noun - is_plural], word[noun - is_plural :]
    # A name or foreign word that the lexicon lacks. No verb takes 의.
    for cut in range(max(len(word) - _LONGEST_TAIL, noun + 1), len(word)):
        stem, tail = word[:cut], word[cut:]
        if tail in NOUN_TAILS and (stem[-1] < "가" or (cut > 1 and f"{stem}의" in vocabulary)):
            return stem, tail
    stem, ending = _split_verb(word[noun:])
    return word[:noun] + stem, ending


@lru_cache(1 << 14)
def _split_verb(verb: str) -> tuple[str, str]:
    match = _VERB.fullmatch(_jamo(verb))
    if not match:
        return verb, ""
    stem, past, future, ending, link = match.groups("")
    if stem.endswith(_jamo("하")):
        stem = stem[:-2] + _jamo("해")
    if not ending.startswith(_jamo("으")) or past:  # 지은 is no form of 지다.
        stem = stem[:-1] + _CONTRACTED.get(stem[-1], stem[-1])
    ending = ending.removeprefix(_jamo("으")) or _jamo("어") + link
    return normalize("NFC", f"{stem}-"), normalize("NFC", f"-{'었' * bool(past)}{future}{ending}")
