"""Single Hanja: their Korean sounds and forms, and their Chinese forms."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from gensim_hanja._core.script import HANJA_RUN
from tools.lexicon.packages import HANGUL_WORD

# Korean form, then standard traditional form: pairs that Unihan 15 leaves out or ranks badly.
_GLYPH_PAIRS = (
    "淸清 靑青 飮飲 尙尚 愼慎 旣既 槪概 漑溉 産產 顔顏 顚顛 屛屏 甁瓶 喩喻 楡榆 姸妍 曺曹 甛甜 "
    "慤愨 癎癇 皐皋 楕橢 枾柿 彛彝 逈迥 髥髯 裵裴 箚劄 耉耇 墻牆 汚污 艶艷 遡溯 鑛礦 飇飆 豊豐"
)
# Traditional, then simplified: mainland substitutions that Unihan lists as mere variants.
_SIMPLIFIED_PAIRS = "倣仿 姪侄 弔吊 慾欲 歎叹 淨净 脣唇 臥卧 遊游 啟启 裡里 徵征 乾干"


class Characters:
    """What the three sources know about each character."""

    def __init__(
        self, unihan: dict[str, dict[str, str]], pairs: Iterable[tuple[str, str]], origins: str
    ) -> None:
        """`pairs` are words with their Hanja; `origins` is all the Hanja of the dictionary."""
        self._unihan = unihan
        pairs = list(pairs)
        self._uses = Counter(
            (hanja, syllable)
            for word, spelling in pairs
            for syllable, hanja in zip(word, spelling, strict=True)
            if hanja != syllable
        )
        self.sounds: dict[str, set[str]] = defaultdict(set)
        for hanja, syllable in self._uses:
            self.sounds[hanja].add(syllable)
        # Flag 0 marks the national character set, KS X 1001.
        self.korean = set()
        for hanja, value in unihan["kHangul"].items():
            hanja = unicodedata.normalize("NFC", hanja)
            self.sounds[hanja].update(re.findall("[가-힣]", value))
            if "0" in value:
                self.korean.add(hanja)
        self._traditional = {pair[0]: pair[1] for pair in _GLYPH_PAIRS.split()}
        self._simplified = {pair[0]: pair[1] for pair in _SIMPLIFIED_PAIRS.split()}
        self._targets = self._find_korean_forms()
        self._follow_dictionary(Counter(origins))
        self._folding = {
            ord(hanja): targets[0]
            for hanja, targets in self._targets.items()
            if hanja not in self.korean
        }
        # The sounds that a source gives a character by itself, not as part of a word.
        self.given: dict[str, set[str]] = defaultdict(set)
        singles = [(hanja, word) for word, hanja in pairs if len(word) == 1]
        for hanja, sounds in [*singles, *unihan["kHangul"].items()]:
            plain = unicodedata.normalize("NFC", hanja)
            if self.fold(plain) == plain:
                self.given[plain].update(HANGUL_WORD.findall(sounds))
        for hanja, sounds in unihan["kHangul"].items():
            if not self.given[self.fold(hanja)] or "0" in sounds:
                self.given[self.fold(hanja)].update(HANGUL_WORD.findall(sounds))

    def fold(self, text: str) -> str:
        """Replace each Hanja that is not Korean by its commonest Korean form."""
        return text.translate(self._folding)

    def sounding_form(self, hanja: str) -> str:
        """The Korean form, or for a character without a sound a variant that has one."""
        fields = ("kTraditionalVariant", "kZVariant", "kSemanticVariant")
        forms = map(self.fold, [hanja, *self._variants(hanja, *fields)])
        return next((form for form in forms if self.given.get(form)), self.fold(hanja))

    def marked_sound(self, written: str) -> str:
        """KS X 1001 encodes some Hanja once for each sound; "\\0" for any other character."""
        return self._unihan["kHangul"].get(written, "\0")[0]

    def spells(self, hanja: str, word: str) -> bool:
        """Whether the characters can be pronounced as `word`."""
        return len(hanja) == len(word) and all(
            syllable == character or syllable in self.sounds.get(character, ())
            for character, syllable in zip(self.fold(hanja), word, strict=True)
        )

    def forms(self, symbols: np.ndarray) -> np.ndarray:
        """`Lexicon.forms`, covering the Hanja of these symbols and all with a Korean sound."""
        sounds = defaultdict(set, {hanja: set(heard) for hanja, heard in self.sounds.items()})
        for syllable, hanja in symbols[symbols[:, 1] > 0].tolist():
            sounds[chr(hanja)].add(chr(syllable))
        in_use = {chr(code) for code in symbols[:, 1].tolist()} | set(self._unihan["kHangul"])
        compatibility = {chr(code) for code in [*range(0xF900, 0xFB00), *range(0x2F800, 0x2FA20)]}
        rows = []
        for written in sorted(filter(HANJA_RUN.match, in_use | compatibility | {*self._targets})):
            plain = unicodedata.normalize("NFC", written)
            for korean in dict.fromkeys([self.fold(plain), *self._targets.get(plain, [])]):
                heard = sorted(sounds[korean], key=lambda s: (-self._uses[korean, s], s))
                rows += [(ord(written), ord(syllable), ord(korean)) for syllable in heard]
        return np.array(rows, np.uint32)

    def chinese_table(self) -> str:
        """Three lines: the characters that differ in Chinese, simplified, and traditional."""
        columns = [
            (hanja, self._to_simplified(hanja), self._to_traditional(hanja))
            for hanja in sorted(self.sounds)
            if self.fold(hanja) == hanja
        ]
        differing = [column for column in columns if len(set(column)) > 1]
        return "".join("".join(line) + "\n" for line in zip(*differing, strict=True))

    def _follow_dictionary(self, uses: Counter[str]) -> None:
        """Where the dictionary prefers a variant (強 to 强), make that the Korean form."""
        preferred = {
            targets[0]: written
            for written, targets in self._targets.items()
            if written not in self.korean and uses[written] > uses[targets[0]]
        }
        for old, new in preferred.items():
            self.korean ^= {old, new}
            self.sounds[new] |= self.sounds[old]
            self._targets[old] = [old]
        self._targets = {
            written: [preferred.get(target, target) for target in targets]
            for written, targets in self._targets.items()
        }

    def _variants(self, hanja: str, *fields: str) -> list[str]:
        codes = " ".join(self._unihan[field].get(hanja, "") for field in fields)
        return [chr(int(code, 16)) for code in re.findall(r"U\+([0-9A-F]+)", codes)]

    def _to_traditional(self, hanja: str) -> str:
        if hanja in self._traditional:
            return self._traditional[hanja]
        big5 = self._unihan["kBigFive"]
        forms = [hanja, *self._variants(hanja, "kZVariant", "kSemanticVariant")]
        # Big5 lists its common characters first.
        common = [form for form in forms if big5.get(form, "F") < "C7"]
        return next(iter(common or [form for form in forms if form in big5]), hanja)

    def _to_simplified(self, hanja: str) -> str:
        standard = self._unihan["kTGH"]
        traditional = self._to_traditional(hanja)
        for form in (hanja, traditional):
            if form in self._simplified:
                return self._simplified[form]
            simpler = self._variants(form, "kSimplifiedVariant")
            for candidate in [*(other for other in simpler if other != form), form]:
                if candidate in standard:
                    return candidate
        variants = self._variants(traditional, "kZVariant", "kSemanticVariant")
        return next((variant for variant in variants if variant in standard), traditional)

    def _find_korean_forms(self) -> dict[str, list[str]]:
        """Written character -> the other, Korean characters it may stand for, commonest first."""
        found: dict[str, set[str]] = defaultdict(set)
        for korean in self.korean:
            traditional = self._to_traditional(korean)
            for written in self._variants(korean, "kSimplifiedVariant"):
                found[written].add(korean)
            variants = {traditional, self._to_simplified(korean)}
            variants.update(self._variants(korean, "kZVariant"))
            # Unihan's semantic variants are loose, so these must also sound the same.
            variants.update(
                variant
                for variant in self._variants(korean, "kSemanticVariant")
                if self.sounds.get(variant, set()) & self.sounds[korean]
            )
            for written in variants - self.korean:
                found[written].add(korean)
        uses: Counter[str] = Counter()
        for (hanja, _), count in self._uses.items():
            uses[hanja] += count
        return {
            written: sorted(targets - {written}, key=lambda hanja: (-uses[hanja], hanja))
            for written, targets in found.items()
            if targets - {written}
        }
