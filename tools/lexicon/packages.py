"""Read libhangul and Unihan from their Debian packages, unpacked side by side in one folder."""

import bz2
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from gensim_hanja._core.script import HANJA_RANGES

HANGUL_WORD = re.compile("[가-힣]+")
_SPELLING = re.compile(f"[가-힣{HANJA_RANGES}]+")


def read_libhangul(folder: Path) -> list[tuple[str, str, str]]:
    """Rows of Hangul word, spelling with Hanja, and comment, in the file's order."""
    text = (folder / "usr/share/libhangul/hanja/hanja.txt").read_text("utf-8")
    rows = (line.split(":", 2) for line in unicodedata.normalize("NFC", text).splitlines())
    return [
        (row[0], row[1], row[2])
        for row in rows
        if len(row) == 3 and len(row[0]) == len(row[1]) and HANGUL_WORD.fullmatch(row[0])
        if _SPELLING.fullmatch(row[1])  # A few hold U+FFFD or a space.
    ]


def read_unihan(folder: Path) -> dict[str, dict[str, str]]:
    """Field name -> character -> value."""
    fields: dict[str, dict[str, str]] = defaultdict(dict)
    for part in ("Readings", "Variants", "OtherMappings"):
        path = folder / f"usr/share/unicode/Unihan_{part}.txt.bz2"
        with bz2.open(path, "rt", encoding="utf-8") as lines:
            for line in lines:
                if line.startswith("U+"):
                    code, field, value = line.rstrip("\n").split("\t")
                    fields[field][chr(int(code[2:], 16))] = value
    return dict(fields)
