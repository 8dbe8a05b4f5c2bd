# What counts as a syllable, as Hanja and as a gloss. Every other module asks here.

cdef extern from "Python.h" nogil:
    Py_UCS4 _read "PyUnicode_READ"(int kind, const void* data, Py_ssize_t index)

cdef enum:
    LONGEST_NOTE = 200

cdef struct Gloss:
    Py_ssize_t hanja_start
    Py_ssize_t hanja_end  # 0 if there is no gloss.
    Py_ssize_t end  # Past the closing bracket, or past the separator of a note that never closes.
    bint spaced  # There are spaces in the bracket before its note or its end.
    bint unfinished  # The text ended before the Hanja did.


cdef inline bint is_syllable(Py_UCS4 c) noexcept nogil:
    return 0xAC00 <= c <= 0xD7A3


cdef inline bint is_simple(str word):
    """Whether a word has only syllables and Latin, and so is in NFC, and has no gloss."""
    cdef Py_UCS4 c
    for c in word:
        if not (is_syllable(c) or (c < 0x300 and c != "(")):
            return False
    return True


cdef inline bint is_hanja(Py_UCS4 c) noexcept nogil:
    """Saved models depend on these ranges."""
    if c < 0xA000:
        return c >= 0x4E00 or 0x3400 <= c <= 0x4DBF
    return 0xF900 <= c <= 0xFAFF or 0x20000 <= c <= 0x323AF


cdef inline bint opens_bracket(Py_UCS4 c) noexcept nogil:
    return c == "(" or c == "（"


cdef inline bint closes_bracket(Py_UCS4 c) noexcept nogil:
    return c == ")" or c == "）"


cdef inline Gloss bracketed_hanja(
    int kind, const void* data, Py_ssize_t length, Py_ssize_t bracket
) noexcept nogil:
    """The Hanja that open a bracket after Hangul, whatever follows them.

    `end` is the first place after them that holds no space.
    """
    cdef Gloss gloss = Gloss(hanja_start=0, hanja_end=0, end=0, spaced=False, unfinished=False)
    if not 0 < bracket < length or not opens_bracket(_read(kind, data, bracket)):
        return gloss
    cdef Py_UCS4 c = _read(kind, data, bracket - 1)
    if c == " " and bracket > 1:
        c = _read(kind, data, bracket - 2)
    if not (is_syllable(c) or 0x1160 <= c <= 0x11FF):  # A vowel or a final ends a syllable in NFD.
        return gloss
    gloss.end = bracket + 1
    while gloss.end < length:
        c = _read(kind, data, gloss.end)
        if is_hanja(c):
            gloss.hanja_start = gloss.hanja_start if gloss.hanja_end else gloss.end
            gloss.hanja_end = gloss.end + 1
        elif c == " " and _read(kind, data, gloss.end - 1) != " ":
            gloss.spaced = True
        else:
            break
        gloss.end += 1
    gloss.unfinished = gloss.end == length
    return gloss


cdef inline Gloss gloss_at(
    int kind, const void* data, Py_ssize_t length, Py_ssize_t bracket
) noexcept nogil:
    """The gloss that opens at `bracket`: 철학(哲學), 철학（哲學）, 철학(哲學, philosophy)."""
    cdef Gloss gloss = bracketed_hanja(kind, data, length, bracket)
    cdef Py_UCS4 c = 0
    cdef Py_ssize_t at, depth = 1
    if gloss.hanja_end and not gloss.unfinished:
        c = _read(kind, data, gloss.end)
    gloss.end += 1
    if closes_bracket(c):
        return gloss
    if c not in ",;:，；：":
        gloss.hanja_end = 0
        return gloss
    for at in range(gloss.end, min(gloss.end + LONGEST_NOTE, length)):
        c = _read(kind, data, at)
        depth += opens_bracket(c) - closes_bracket(c)
        if depth == 0:
            gloss.end = at + 1
        if depth == 0 or c == "\n":
            break
    return gloss
