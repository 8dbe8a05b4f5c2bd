# A letter is a code point with these flags.
cdef enum:
    CODE = (1 << 24) - 1
    OPENS = 1 << 24  # It starts a word.
    IS_ALPHABETIC = 1 << 25
    IS_DIGIT = 1 << 26
    IS_ASIDE = 1 << 27  # It counts alone, and stands in no n-gram: an emoji, or a Hanja as written.
