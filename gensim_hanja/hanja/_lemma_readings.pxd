cimport cython
from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t, uint64_t

from gensim_hanja._core.keyindex cimport KeyIndex, extend_hash
from gensim_hanja.hanja._search cimport Lattice, Search

cdef enum:
    LONGEST_WORD = 64  # Characters that are analysed at once.
    MOST_CANDIDATES = 10
    MOST_READINGS = 4
    WORD_FEATURES = 15

cdef struct Onward:  # A way to the end of the word.
    int32_t cost
    int32_t following  # Its next edge, or 0 at the end.

cdef struct Paths:  # The cheapest of each kind for one edge.
    int32_t head  # The cost of a lemma that ends with it.
    int32_t previous  # The edge before it in that lemma, or 0.
    Onward tail  # From its end, after that lemma.
    Onward onward  # From its start, through pieces of any kind.

cdef struct Reading:  # What the context sees of one way to read a word.
    uint32_t lemma  # A hash.
    uint32_t tail  # A hash.
    uint32_t change  # Its place among the rewrites.
    int32_t score  # In the weights' units; higher is better.
    uint8_t part
    uint8_t first_class
    uint8_t closing_class  # Of the lemma's last piece.
    uint8_t last_class
    uint8_t tail_start

cdef struct Candidate:
    Reading reading
    int32_t edge  # The last one of the lemma.
    int32_t entry
    int32_t cost
    int32_t pieces
    int32_t lost  # Characters of other words in its tail.
    int32_t user_length  # Of the user's word that it starts with.
    bint has_unknown
    uint32_t features[WORD_FEATURES]

cdef struct Candidates:
    int32_t count
    Candidate items[MOST_CANDIDATES]


@cython.final
cdef class Word:
    cdef Reading readings[MOST_READINGS]  # The best first.
    cdef int32_t count
    cdef uint32_t spelling  # A hash.
    cdef uint32_t last_character
    cdef readonly int32_t next_word  # Where a space is missing, or 0.
    cdef readonly bint may_be_tail  # Whether it is likelier the tail of a word before it.
    cdef readonly bint is_listed  # Whether the lexicon has all of it as one uninflected word.
    cdef readonly tuple lemmas


@cython.final
cdef class Readings:
    cdef Search search
    cdef const uint32_t[::1] changes
    cdef const uint8_t[::1] marks, roles, parts
    cdef const uint8_t[:, ::1] divides
    cdef const int8_t[::1] weights
    cdef uint32_t last_weight
    cdef int32_t[::1] removed
    cdef list added
    cdef readonly list class_names
    cdef KeyIndex ready_words
    cdef const uint32_t[:, ::1] ready_facts, ready_readings

    cpdef Word read(self, str word)
    cdef Lattice _propose(self, str word, Candidates* found, Word result)
    cdef int _offer(
        self, Lattice lattice, const Paths* paths, Candidates* found, Candidate* candidate
    ) except -1
    cdef void _describe(self, Lattice lattice, Candidate* candidate, int32_t least) noexcept
    cdef str _lemma(self, str word, const Reading* reading)
    cdef bint _recall(self, str word, Word result) noexcept
    cdef int _rank(self, str word, Word result) except -1


cdef inline uint32_t feature(uint64_t kind, uint64_t first, uint64_t second) noexcept:
    """The shipped weights depend on this hash."""
    return extend_hash(extend_hash(kind << 40 | first, 0), second) >> 32
