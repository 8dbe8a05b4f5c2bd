"""Read the dictionary entries of hunspell-dict-ko."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from tools.sources.held_out import in_test_fold

# The synonym benchmark is made from these fields.
_SYNONYM_FIELDS = ("관련어:유의어", "관련어:비슷한말")


class Headword(NamedTuple):
    """An entry of the dictionary. Affixes keep their hyphen and verbs their 다."""

    word: str
    origin: str  # The first that is given: "詐欺 꾼", "slipper" or "".
    part_of_speech: str
    level: str
    definitions: tuple[str, ...]
    related: tuple[str, ...]  # Antonyms, honorifics, short forms and so on, but no synonyms.
    is_basic: bool  # From 한국어기초사전, whose entries have levels and examples.
    examples: tuple[tuple[str, ...], ...] = ()  # For each definition; none of the test fold.


def read_dictionary(folder: Path) -> list[Headword]:
    """The entries of the checkout, or the unpacked Debian source, that `folder` holds."""
    files = sorted(folder.glob("hunspell-dict-ko*/data/entries/*.yaml"))
    if not files:
        raise FileNotFoundError(f"{folder} holds no hunspell-dict-ko*/data/entries/*.yaml")
    return [
        headword
        for path in files
        if not path.stem.endswith("-legacy")  # Those are under another licence.
        for document in yaml.load_all(path.read_text("utf-8"), yaml.CBaseLoader)
        for headword in _headwords(document)
    ]


def _headwords(document: dict[str, Any]) -> Iterator[Headword]:
    for name, entry in document.get("import", {}).items():
        # The larger dictionaries' hybrid words have lost all but the last part of their origin.
        if "표제어" not in entry or entry.get("종류") == "혼종어":
            continue
        senses = entry.get("의미", [])
        defined = [sense for sense in senses if "뜻풀이" in sense]
        origin = entry.get("원어", "")
        if not isinstance(origin, str):
            parts = origin if isinstance(origin, list) else [origin]
            origin = " ".join(part.get("원어", "") for part in parts)
        is_basic = name == "한국어기초사전"
        word = entry["표제어"]
        yield Headword(
            word=word if is_basic else re.sub("[-^ ]", "", word),
            origin=re.sub(r"/\S+|\[.*?\]|▽", "", unicodedata.normalize("NFC", origin)),
            part_of_speech=entry.get("품사") or (senses[0].get("품사", "") if senses else ""),
            level=entry.get("어휘 등급", ""),
            definitions=tuple(sense["뜻풀이"] for sense in defined),
            related=tuple(
                other["표제어"]
                for sense in senses
                for key, others in sense.items()
                if key.startswith("관련어:") and key not in _SYNONYM_FIELDS
                for other in others
                if "표제어" in other
            ),
            is_basic=is_basic,
            examples=tuple(_examples(sense) if is_basic else () for sense in defined),
        )


def _examples(sense: dict[str, Any]) -> tuple[str, ...]:
    # The larger dictionaries quote published works, which their licence does not cover.
    kinds = ("용례.구", "용례.문장", "용례.대화")
    texts = (text for kind in kinds for text in sense.get(kind, ()))
    return tuple(text for text in texts if not (in_test_fold(text) or in_test_fold(text.strip())))
