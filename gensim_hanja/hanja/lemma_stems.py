"""How the stem of a verb or adjective is spelt before each kind of ending."""

from unicodedata import normalize

# What an ending must be like to follow a spelling. 살다: 살 "ㄹ-stem", 사 "dropped", 산 "ㄴ".
SHAPES = (
    *("open", "open-어", "closed", "ㄹ-stem", "dropped", "before-으"),
    *("ㄴ", "ㄹ", "ㅁ", "ㅂ", "어", "past"),
)
_FINALS = dict(zip("ㄴㄷㄹㄻㅁㅂㅅㅆㅎ", normalize("NFD", "안앋알앎암압앗았앟")[2::3], strict=True))


def _vowels(syllables: str) -> str:
    return normalize("NFD", syllables)[1::2]


_WITH_EO = dict(zip(_vowels("오우이외아어애에여"), _vowels("와워여왜아어애에여"), strict=True))
_AFTER_H = dict(zip(_vowels("아어야여"), _vowels("애애얘예"), strict=True))


def stem_spellings(stem: str, irregular: bool) -> dict[str, str]:
    """Each spelling of a Hangul stem, with any ending that shares its last syllable, and its shape.

    Examples
    --------
    >>> *stem_spellings("춥", irregular=True),
    ('춥', '추우', '추운', '추울', '추움', '추웁', '추워', '추웠', '추웟')
    """
    front = normalize("NFD", stem[:-1])
    initial, vowel, *finals = list(normalize("NFD", stem[-1]))
    bare, final = front + initial + vowel, "".join(finals)
    spellings = [(bare + final, "closed")]
    if not final:
        spellings = _open(bare, "open-어" if _WITH_EO.get(vowel) == vowel else "open")
        for infinitive in _infinitives(stem, front + initial, vowel):
            spellings += _with_past(infinitive)
    elif final == _FINALS["ㄹ"]:
        spellings = [(bare + final, "ㄹ-stem"), (bare + _FINALS["ㄻ"], "ㅁ"), (bare, "dropped")]
        spellings += [(bare + _FINALS[shape], shape) for shape in "ㄴㅂ"]
    elif final == _FINALS["ㅆ"]:
        spellings.append((bare + _FINALS["ㅅ"], "closed"))
    elif irregular and final == _FINALS["ㅂ"]:
        spellings += _open(bare + normalize("NFD", "우"), "dropped")
        spellings += _with_past(bare + normalize("NFD", "와" if stem[-1] in "돕곱" else "워"))
    elif irregular and final == _FINALS["ㅎ"] and vowel in _AFTER_H:
        spellings += _open(bare, "dropped") + _with_past(bare[:-1] + _AFTER_H[vowel])
    elif irregular and final in (_FINALS["ㄷ"], _FINALS["ㅅ"]):
        spellings.append((bare + _FINALS["ㄹ"] * (final == _FINALS["ㄷ"]), "before-으"))
    shapes: dict[str, str] = {}
    for spelling, shape in spellings:
        shapes.setdefault(normalize("NFC", spelling), shape)
    return shapes


def _open(stem: str, shape: str) -> list[tuple[str, str]]:
    return [(stem, shape), *((stem + _FINALS[final], final) for final in "ㄴㄹㅁㅂ")]


def _with_past(infinitive: str) -> list[tuple[str, str]]:
    # People often leave the shift key out: 봣다 for 봤다.
    return [(infinitive, "어"), *((infinitive + _FINALS[final], "past") for final in "ㅆㅅ")]


def _infinitives(stem: str, start: str, vowel: str) -> list[str]:
    """A stem that ends in `start` + `vowel`, contracted with 어 or 아."""
    if stem.endswith("하"):
        return [start + _vowels("애")]
    if vowel != _vowels("으"):
        return [start + _WITH_EO[vowel]] if vowel in _WITH_EO else []
    before = normalize("NFD", stem[-2:-1])
    ending = _vowels("아" if before[1:2] and before[1] in _vowels("아오야") else "어")
    doubled = [start[:-1] + _FINALS["ㄹ"] + start[-1] + ending]  # 몰라, but 따라.
    return [start + ending, *doubled * (stem.endswith("르") and len(before) == 2)]
