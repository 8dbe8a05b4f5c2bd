"""Read the three Debian packages, unpacked side by side in one folder."""

import bz2
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

HANGUL_WORD = re.compile("[가-힣]+")


class Headword(NamedTuple):
    """An entry of the dictionary. Affixes keep their hyphen and verbs their 다."""

    word: str
    origin: str  # The first that is given: "詐欺 꾼", "slipper" or "".
    part_of_speech: str
    level: str
    definitions: tuple[str, ...]
    related: tuple[str, ...]
    is_basic: bool  # From 한국어기초사전, whose entries have levels and examples.


def read_dictionary(sources: Path) -> list[Headword]:
    files = sorted(sources.glob("hunspell-dict-ko-*/data/entries/*.yaml"))
    if not files:
        raise FileNotFoundError(f"{sources} holds no hunspell-dict-ko-*/data/entries/*.yaml")
    return [
        headword
        for path in files
        if not path.stem.endswith("-legacy")  # Those are under another licence.
        for document in yaml.load_all(path.read_text("utf-8"), yaml.CSafeLoader)
        for headword in _headwords(document)
    ]


def _headwords(document: dict[str, Any]) -> Iterator[Headword]:
    for name, entry in document.get("import", {}).items():
        # The larger dictionaries' hybrid words have lost all but the last part of their origin.
        if "표제어" not in entry or entry.get("종류") == "혼종어":
            continue
        senses = entry.get("의미", [])
        origin = entry.get("원어", "")
        if not isinstance(origin, str):
            parts = origin if isinstance(origin, list) else [origin]
            origin = " ".join(str(part.get("원어", "")) for part in parts)
        is_basic = name == "한국어기초사전"
        word = str(entry["표제어"])
        yield Headword(
            word=word if is_basic else re.sub("[-^ ]", "", word),
            origin=re.sub(r"/\S+|\[.*?\]|▽", "", unicodedata.normalize("NFC", origin)),
            part_of_speech=entry.get("품사") or (senses[0].get("품사", "") if senses else ""),
            level=entry.get("어휘 등급", ""),
            definitions=tuple(sense["뜻풀이"] for sense in senses if "뜻풀이" in sense),
            related=tuple(
                str(other["표제어"])
                for sense in senses
                for key, others in sense.items()
                if key.startswith("관련어:")
                for other in others
                if "표제어" in other
            ),
            is_basic=is_basic,
        )


def read_libhangul(sources: Path) -> list[tuple[str, str, str]]:
    """Rows of Hangul word, spelling with Hanja, and comment, in the file's order."""
    text = (sources / "usr/share/libhangul/hanja/hanja.txt").read_text("utf-8")
    rows = (line.split(":", 2) for line in unicodedata.normalize("NFC", text).splitlines())
    return [
        (row[0], row[1], row[2])
        for row in rows
        if len(row) == 3 and len(row[0]) == len(row[1]) and HANGUL_WORD.fullmatch(row[0])
    ]


def read_unihan(sources: Path) -> dict[str, dict[str, str]]:
    """Field name -> character -> value."""
    fields: dict[str, dict[str, str]] = defaultdict(dict)
    for part in ("Readings", "Variants", "OtherMappings"):
        path = sources / f"usr/share/unicode/Unihan_{part}.txt.bz2"
        with bz2.open(path, "rt", encoding="utf-8") as lines:
            for line in lines:
                if line.startswith("U+"):
                    code, field, value = line.rstrip("\n").split("\t")
                    fields[field][chr(int(code[2:], 16))] = value
    return dict(fields)
