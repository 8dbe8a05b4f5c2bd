"""Tell at once most words that are no key, in any spelling."""

from array import array

from gensim_hanja._core.script cimport is_simple

cdef enum:
    NO_KEY = -1
    MAY_BE_KEY = -2

UNSETTLED = MAY_BE_KEY


cpdef Py_ssize_t find_as_spelt(vocabulary, key) except? -3:
    """A key's index, -1, or `UNSETTLED` if it may stand for a key that is spelt otherwise."""
    index = vocabulary.index.get(key)
    if index is not None:
        return index
    is_settled = type(key) is str and is_simple(key) and key not in vocabulary.senses
    return NO_KEY if is_settled else MAY_BE_KEY


def find_all_as_spelt(vocabulary, list keys):
    return array("q", [find_as_spelt(vocabulary, key) for key in keys])
