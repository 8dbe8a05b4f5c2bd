cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint16_t, uint32_t

from gensim_hanja.hanja._search cimport Lattice

cdef enum:
    REACH = 10  # Content words on each side.
    N_SHAPES = 5
    N_CUES = 12
    MOST_FEATURES = 512  # With more of these, or of inputs, the integer sums could overflow.
    FEATURE_UNIT = 1024  # A feature of 1, as an integer.

cdef struct Surroundings:
    uint16_t content[2][REACH]  # The content words before and after, the nearest first; then 0.
    uint8_t in_topic[2]  # How many of them make up the topic.
    uint16_t shapes[N_SHAPES]  # Of two pieces before and three after: class and spacing.
    uint32_t cues[N_CUES]  # A word in the low 16 bits, or 0, and above them its position.


@cython.final
cdef class Describer:
    cdef const uint16_t[::1] words
    cdef const int8_t[:, ::1] word_vectors
    cdef const float[::1] word_weights
    cdef const int8_t[:, :, ::1] shape_vectors
    cdef const int16_t[:, ::1] hidden_weights, local_weights
    cdef const int32_t[::1] hidden_biases
    cdef float hidden_scale, local_scale, word_scale
    cdef int32_t neighbour_dimensions
    cdef readonly int32_t n_features

    cdef void describe(self, Lattice lattice, int32_t step, Surroundings* around) noexcept
    cdef void encode(self, const Surroundings* around, int16_t* features) noexcept
    cdef int32_t _word(self, Lattice lattice, int32_t step) noexcept
    cdef void _gather(self, Lattice lattice, int32_t step, int side, Surroundings* around) noexcept
    cdef void _encode_topic(self, const Surroundings* around, int16_t* topic) noexcept
    cdef void _encode_local(self, const Surroundings* around, int16_t* local) noexcept
