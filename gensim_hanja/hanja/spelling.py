"""Spell Hanja in Hangul: a model for each run, and rules for what depends on other words."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from gensim_hanja._core.script import HANJA_RANGES
from gensim_hanja.hanja._search import Search
from gensim_hanja.hanja._spelling import SoundChooser
from gensim_hanja.hanja.lexicon import DATA, Lexicon

WEIGHT_UNITS_PER_NAT = 16

# Hanja that sound otherwise as a surname, or may.
_SURNAMES = {"金": "김", "沈": "심", "車": "차", "葉": "엽", "單": "선"}
# A word that ends in one of these is a title, such as 국방위원장.
_OFFICES = (
    "대통령 총리 장관 차관 의원 위원 위원장 의장 총재 총장 대표 회장 사장 부장 과장 국장 실장 처장 "
    "청장 원장 소장 서장 교장 단장 팀장 본부장 군수 지사 대사 수석 주석 비서 비서관 대변인 "
    "후보 후보자 당선인 당선자 교수 박사 선생 여사 판사 검사 변호사 기자 감독 코치 선수 작가 화백 "
    "목사 신부 추기경 장군 대장 중장 대령 중령 소령 대위 중위 소위 병장 일병 전무 상무 이사 고문 "
    "피고인 대감 첨지 진사 서방 할머니 할아버지 정권"
)
_FORMS_OF_ADDRESS = "씨 군 양 옹 모 모씨 아무개 노인 부인 시장 측 전"
_PARTICLES = (
    "이 가 은 는 을 를 의 도 만 과 와 에 에서 에게 께 께서 한테 로 으로 "
    "부터 처럼 보다 다 였다 라고 라는 까지 었다"
)
_AFTER_A_NOUN = f"[님들측]?(?:{'|'.join(_PARTICLES.split())}){{0,3}}(?![가-힣])"
_TITLE = re.compile(
    f" ?(?:[가-힣]{{0,5}}(?:{'|'.join(_OFFICES.split())})|{'|'.join(_FORMS_OF_ADDRESS.split())})"
    f"{_AFTER_A_NOUN}"
)
# Headlines join people by their surnames: 文·金.
_OTHER_SURNAME = re.compile(
    "[李朴崔鄭姜趙尹張林吳徐申權黃安宋柳洪孫裵許沈盧河郭禹羅劉文千秋潘][·ㆍ-]"
)
# Dependent nouns keep their ㄴ or ㄹ, even after a space: 몇 년, 십 리, 그럴 리가.
_COUNTERS = {"年": "년", "里": "리", "厘": "리", "輛": "량", "兩": "냥"}
_NUMBER = re.compile(
    r"(?:[\d〇一二三四五六七八九十百千萬億數幾半][여餘만천]?"
    r"|(?<![가-힣])(?:몇|반|한|두|석|넉|닷|[몇수]?[일이삼사오육칠팔구십백천만억]+여?)) ?$"
)
_AFTER_YEAR = "度代間生式前後末初頃次制產産版來內"


def _with_compatibility_forms(sounds: dict[str, str]) -> dict[str, str]:
    forms = {chr(code): unicodedata.normalize("NFC", chr(code)) for code in range(0xF900, 0xFB00)}
    return sounds | {form: sounds[plain] for form, plain in forms.items() if plain in sounds}


_AS_SURNAME, _AS_COUNTER = map(_with_compatibility_forms, (_SURNAMES, _COUNTERS))
_DEPENDS_ON_OTHER_WORDS = re.compile(f"[{''.join([*_AS_SURNAME, *_AS_COUNTER])}理]")
_HANJA = re.compile(f"[{HANJA_RANGES}]")


@dataclass(frozen=True, eq=False)
class SoundModel:
    """The sounds of each Hanja, and a linear score for each sound from hashed cues.

    Attributes
    ----------
    characters : ndarray of shape (n_characters, 3)
        A Hanja as it may be written, its Korean form, and the sound that its code point marks, if
        it is a compatibility ideograph. The first row is zeros.
    sounds : ndarray of shape (n_characters, most_sounds)
        Syllables, the usual one first, then zeros.
    weights : ndarray
        In sixteenths of a nat.
    """

    characters: np.ndarray
    sounds: np.ndarray
    weights: np.ndarray

    @staticmethod
    @cache
    def default() -> "SoundModel":
        with np.load(DATA / "sounds.npz") as arrays:
            return SoundModel(**arrays)

    def check(self) -> None:
        """Raise `ValueError` unless every index that scoring follows stays in bounds."""
        if not (
            self.characters.shape == (len(self.sounds), 3)
            and self.sounds.shape[1] > 1
            and self.characters.max() <= 0x10FFFF
            and len(self.weights) > 0
        ):
            raise ValueError("the sounds of the Hanja are damaged; reinstall the package")


class Speller:
    """Puts one syllable in the place of each Hanja."""

    def __init__(self, search: Search, lexicon: Lexicon, model: SoundModel) -> None:
        self._chooser = SoundChooser(search, lexicon, model)

    def spell(self, text: str) -> str:
        """A text of the same length; a Hanja with no known sound stays."""
        spelt = self._chooser.spell(text)
        if not _DEPENDS_ON_OTHER_WORDS.search(text):
            return spelt
        parts, copied = [], 0
        for place, sound in _corrections(text, spelt):
            parts += [spelt[copied:place], sound]
            copied = place + 1
        return "".join([*parts, spelt[copied:]])

    def agree(self, first: str, second: str) -> bool:
        """Whether two texts of one length can be the same words, in either script."""
        can_sound = self._chooser.can_sound
        return all(
            one == other or can_sound(one, other) or can_sound(other, one)
            for one, other in zip(first, second, strict=True)
        )


def _corrections(text: str, spelt: str) -> Iterator[tuple[int, str]]:
    for match in _DEPENDS_ON_OTHER_WORDS.finditer(text):
        start, end = match.span()
        if surname := _AS_SURNAME.get(match[0]):
            if spelt[start] != surname and _is_surname(text, spelt, start):
                yield start, surname
        elif counter := _AS_COUNTER.get(match[0]):
            if spelt[start] != counter and _is_counter(text, start, counter):
                yield start, counter
        elif not _HANJA.match(text, end) and _follows_future_form(text, start):
            yield start, "리"


def _is_surname(text: str, spelt: str, place: int) -> bool:
    if text[place - 1 : place].isalnum() and text[place - 1] not in "故前":
        return False
    beside = text[max(place - 2, 0) : place], text[place + 1 : place + 3][::-1]
    if not _HANJA.match(text, place + 1) and any(
        _OTHER_SURNAME.fullmatch(unicodedata.normalize("NFC", pair)) for pair in beside
    ):
        return True
    if _HANJA.match(text, place + 1) and not _HANJA.match(text, place + 2):
        return text[place + 1] in "氏某君孃翁"  # Not what only sounds like these, as in 金錢.
    return bool(_TITLE.match(spelt, place + 1))


def _is_counter(text: str, place: int, sound: str) -> bool:
    after = _HANJA.match(text, place + 1)
    stands_alone = not after or (sound == "년" and after[0] in _AFTER_YEAR)
    return stands_alone and bool(_NUMBER.search(text, max(place - 12, 0), place))


def _follows_future_form(text: str, place: int) -> bool:
    before = unicodedata.normalize("NFD", text[max(place - 2, 0) : place])
    return before.endswith("\u11af ")
