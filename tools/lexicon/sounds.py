"""List the Korean sounds of each Hanja, and learn when each is used."""

import math
import random
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from gensim_hanja._core.script import HANJA_RUN
from gensim_hanja.hanja._context import Chooser
from gensim_hanja.hanja._spelling import SoundChooser, initial_sound
from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.hanja.spelling import WEIGHT_UNITS_PER_NAT, SoundModel
from tools.lexicon.characters import Characters
from tools.lexicon.choices import fit_choices
from tools.lexicon.glosses import Glossed
from tools.lexicon.readings import Readings

Spellings = Counter[tuple[str, str]]  # Text with Hanja and its Hangul -> weight.

_WEIGHTS = 1 << 20
_MOST_SOUNDS = 8
_HEADWORD_WEIGHT = 6
_RUN_ON = 0.3  # Old texts write many phrases without spaces: 大韓民國臨時政府.


def listed_spellings(readings: Readings, glossed: Iterable[Glossed]) -> Spellings:
    """The words of libhangul, Wikipedia's glosses, and sums of money as contracts write them."""
    words: dict[str, list[str]] = defaultdict(list)
    for word, listed in readings.listed.items():
        for reading in listed:
            words[reading].append(word)
    spellings: Spellings = Counter()
    for reading, spelt in words.items():
        spellings.update({(reading, word): 0.5 / len(spelt) for word in spelt})
    glosses = Counter(
        (written.replace(" ", ""), text[start:end].replace(" ", ""))
        for text, spans in glossed
        for start, end, written in spans
        if len(written) > 1 and not text[start - 1 : start].isalnum()
    )
    spellings.update({pair: 1 + math.log(count) for pair, count in glosses.items()})
    spellings.update(dict.fromkeys(_formal_numbers(), 1))
    return spellings


def _formal_numbers() -> Iterator[tuple[str, str]]:
    chance = random.Random(0)
    sounds = str.maketrans(
        "壹貳參四五六七八九阡千百拾萬億金圓整", "일이삼사오육칠팔구천천백십만억금원정"
    )
    for _ in range(400):
        units = [
            unit for unit in ["阡千"[chance.randrange(2)], "百", "拾", ""] if chance.random() < 0.6
        ]
        number = "".join(chance.choice("壹貳參參四五六七八九") + unit for unit in units or ["拾"])
        number = chance.choice(["", "", "金"]) + number + chance.choice(["", "萬", "億", "萬圓整"])
        yield number, number.translate(sounds)


def _with_headwords(spellings: Spellings, readings: Readings) -> Spellings:
    """A word of the dictionary outranks a name or a rarer word that has the same Hanja."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for word, senses in readings.dictionary.items():
        for (_, reading), weight in senses.items():
            if len(word) > 1 and word != reading:
                found[reading][word] += weight + spellings[reading, word]
    best = {reading: words.most_common(1)[0][0] for reading, words in found.items()}
    kept = {pair: n for pair, n in spellings.items() if best.get(pair[0], pair[1]) == pair[1]}
    return Counter(kept) + Counter(dict.fromkeys(best.items(), _HEADWORD_WEIGHT))


def running_spellings(paragraphs: Iterable[str], chooser: Chooser) -> Spellings:
    """The words of running text, put in mixed script by the tagger."""
    chance, counts = random.Random(0), Counter[tuple[str, str]]()
    for paragraph in paragraphs:
        letters = list(paragraph)
        for start, end, hanja in chooser.spans(paragraph):
            letters[start:end] = hanja
        mixed = hangul = ""
        for written, word in zip("".join(letters).split(" "), paragraph.split(" "), strict=True):
            runs_on = HANJA_RUN.fullmatch(mixed[-2:]) and HANJA_RUN.fullmatch(written[:2])
            if not (runs_on and len(mixed) > 1 < len(written) and chance.random() < _RUN_ON):
                counts[mixed, hangul] += mixed != hangul
                mixed = hangul = ""
            mixed, hangul = mixed + written, hangul + word
    return Counter({pair: (1 + math.log(count)) / 2 for pair, count in counts.items() if count})


def learn_sounds(
    spellings: Spellings, readings: Readings, characters: Characters, reader: WordReader
) -> SoundModel:
    blank = _blank_model(_korean_sounds(spellings, readings, characters), characters)
    spellings = _with_headwords(spellings, readings)
    mixed, hangul = ("  ".join(column) for column in zip(*spellings, strict=True))
    seen = SoundChooser(reader.search, reader.lexicon, blank).observe(mixed)
    places = seen[:, 0]
    is_right = seen[:, 1] == np.frombuffer(hangul.encode("utf-32-le"), np.uint32)[places]
    weights = np.repeat(list(spellings.values()), [len(word) + 2 for word, _ in spellings])
    fitted = fit_choices(
        seen[:, 2:], places, is_right, weights[places], _WEIGHTS, penalty=0.8, epochs=4
    )
    rounded = np.clip(np.rint(fitted * WEIGHT_UNITS_PER_NAT), -127, 127)
    return replace(blank, weights=rounded.astype(np.int8))


def _korean_sounds(
    spellings: Spellings, readings: Readings, characters: Characters
) -> dict[str, list[str]]:
    """Each Hanja's sounds, the usual one first.

    Names are often listed by their Mandarin sound (청두 for 成都), so a word vouches for a sound
    only if it is in the dictionary or the sound is one that a single character is given.
    """
    heard: dict[str, Counter[str]] = defaultdict(Counter)
    for (mixed, hangul), weight in spellings.items():
        for hanja, syllable in zip(characters.fold(mixed), hangul, strict=True):
            if hanja != syllable:
                heard[hanja][syllable] += weight
    given = defaultdict(set, {hanja: set(sounds) for hanja, sounds in characters.given.items()})
    for word, reading in readings.headwords:
        for hanja, syllable in zip(reading, word, strict=True):
            if hanja != syllable:
                given[hanja].add(syllable)
    return {hanja: _ranked(sounds, heard[hanja]) for hanja, sounds in given.items() if sounds}


def _ranked(sounds: set[str], heard: Counter[str]) -> list[str]:
    def initial(sound: str) -> str:
        return chr(initial_sound(ord(sound)))

    inner = sounds - {initial(sound) for sound in sounds if initial(sound) != sound}
    uses = {sound: sum(heard[form] for form in {sound, initial(sound)}) for sound in inner}
    ranked = sorted(inner, key=lambda sound: (-uses[sound], sound))
    kept = ranked[:1] + [sound for sound in ranked[1:] if uses[sound]]
    return list(dict.fromkeys(form for sound in kept for form in (sound, initial(sound))))


def _blank_model(sounds: Mapping[str, list[str]], characters: Characters) -> SoundModel:
    rows = [(0, 0, 0, *[0] * _MOST_SOUNDS), *_rows(sounds, characters)]
    table = np.array(rows, np.uint32)
    return SoundModel(
        characters=np.ascontiguousarray(table[:, :3]),
        sounds=table[:, 3:].astype(np.uint16),
        weights=np.zeros(_WEIGHTS, np.int8),
    )


def _rows(sounds: Mapping[str, list[str]], characters: Characters) -> Iterator[tuple[int, ...]]:
    for written in filter(HANJA_RUN.match, map(chr, range(0x3400, 0x40000))):
        plain = unicodedata.normalize("NFC", written)
        korean = characters.sounding_form(plain)
        if found := sounds.get(korean):
            marked = characters.marked_sound(written) if written != plain else "\0"
            padded = "".join(found)[:_MOST_SOUNDS].ljust(_MOST_SOUNDS, "\0")
            yield tuple(map(ord, written + korean + marked + padded))
