"""The definitions of `script.pxd`, for Python."""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND
from libc.stdint cimport uint32_t

import re
from collections import namedtuple


cdef list _hanja_blocks():
    cdef uint32_t code
    edges = [code for code in range(1, 0x40000) if is_hanja(code) != is_hanja(code - 1)]
    return [(first, stop - 1) for first, stop in zip(edges[::2], edges[1::2])]


HANJA_BLOCKS = tuple(_hanja_blocks())  # The first and last code point of each.
HANJA_RANGES = "".join([f"{chr(first)}-{chr(last)}" for first, last in HANJA_BLOCKS])
HANJA_RUN = re.compile(f"[{HANJA_RANGES}]+")

Bracket = namedtuple("Bracket", "start hanja_start hanja_end end", module=__name__)


def find_glosses(str text not None, bint any_ending=False):
    """The glosses of a text, in order. Each starts where its word ends, before any space.

    With `any_ending`, every bracket after Hangul that starts with Hanja counts, and ends with them.
    """
    cdef int kind = PyUnicode_KIND(text)
    cdef const void* data = PyUnicode_DATA(text)
    cdef Py_ssize_t at, length = len(text)
    cdef Gloss gloss
    found = []
    for at in range(length):
        if not opens_bracket(_read(kind, data, at)):
            continue
        if any_ending:
            gloss = bracketed_hanja(kind, data, length, at)
        else:
            gloss = gloss_at(kind, data, length, at)
        if gloss.hanja_end:
            start = at - (_read(kind, data, at - 1) == " ")
            found.append(Bracket(start, gloss.hanja_start, gloss.hanja_end, gloss.end))
    return found
