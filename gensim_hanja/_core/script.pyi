import re
from typing import NamedTuple

HANJA_BLOCKS: tuple[tuple[int, int], ...]
HANJA_RANGES: str
HANJA_RUN: re.Pattern[str]

class Bracket(NamedTuple):
    start: int
    hanja_start: int
    hanja_end: int
    end: int

def find_glosses(text: str, any_ending: bool = False) -> list[Bracket]: ...
