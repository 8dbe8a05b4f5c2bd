"""Describe the words around a piece of a path, and turn that into features."""

cimport cython
from libc.math cimport sqrtf

from gensim_hanja.hanja._search cimport NO_ENTRY, edge_at, is_spaced

import numpy as np

cdef enum:
    CUE_REACH = 3  # Content words on each side that also count as themselves.
    BRIGHTEST = 4095  # The limit of a hidden unit.

cdef enum Cue:
    JOINED_BEFORE, SPACED_BEFORE, JOINED_AFTER, SPACED_AFTER, SECOND_AFTER
    CONTENT_BEFORE, CONTENT_AFTER, NEARBY, GOVERNOR

cdef float[REACH] NEARNESS = [12, 10, 8, 7, 6, 5, 5, 4, 4, 3]

TOPIC_WEIGHTS = tuple(NEARNESS)


@cython.final
cdef class Describer:
    """The features are the topic, a small network's view of the phrase, and the two neighbours."""

    def __cinit__(self, model):
        model.check(MOST_FEATURES)
        self.words, self.word_vectors = model.words, model.word_vectors
        self.word_weights, self.shape_vectors = model.word_weights, model.shape_vectors
        self.hidden_weights = model.hidden_weights.astype(np.int16)
        self.local_weights = model.local_weights.astype(np.int16)
        self.hidden_biases = model.hidden_biases
        scales = model.scale_of
        self.hidden_scale = scales.hidden
        self.local_scale, self.word_scale = FEATURE_UNIT * scales.local, FEATURE_UNIT * scales.word
        self.n_features = model.sense_vectors.shape[1]
        self.neighbour_dimensions = model.neighbour_dimensions

    def features(self, const Surroundings[:] surroundings not None):
        """For training: a row of features for each of `Chooser.observe`'s surroundings."""
        if np.asarray(surroundings)["content"].max(initial=0) >= self.word_vectors.shape[0]:
            raise ValueError("these surroundings were observed with another model")
        features = np.empty((surroundings.shape[0], self.n_features), np.int16)
        cdef int16_t[:, ::1] rows = features
        for row in range(surroundings.shape[0]):
            self.encode(&surroundings[row], &rows[row, 0])
        return features / np.float32(FEATURE_UNIT)

    cdef int32_t _word(self, Lattice lattice, int32_t step) noexcept:
        cdef int32_t entry = edge_at(lattice, step).entry
        return 0 if entry == NO_ENTRY else self.words[entry]

    cdef void describe(self, Lattice lattice, int32_t step, Surroundings* around) noexcept:
        cdef int32_t slot, other, side, rank
        for slot in range(N_SHAPES):
            other = step + slot - (2 if slot < 2 else 1)
            around.shapes[slot] = 2 * edge_at(lattice, other).word_class
            around.shapes[slot] += is_spaced(lattice, other + (other < step))
        for side in range(2):
            self._gather(lattice, step, side, around)
        cdef bint before = is_spaced(lattice, step), after = is_spaced(lattice, step + 1)
        cdef uint32_t particle = 0 if after else edge_at(lattice, step + 1).word_class
        around.cues[0] = (JOINED_BEFORE + before) << 16 | self._word(lattice, step - 1)
        around.cues[1] = (JOINED_AFTER + after) << 16 | self._word(lattice, step + 1)
        around.cues[2] = SECOND_AFTER << 16 | self._word(lattice, step + 2)
        around.cues[3] = particle << 20 | GOVERNOR << 16 | around.content[1][0]
        for side in range(2):
            around.cues[4 + side] = (CONTENT_BEFORE + side) << 16 | around.content[side][0]
            for rank in range(CUE_REACH):
                around.cues[6 + side * CUE_REACH + rank] = NEARBY << 16 | (
                    around.content[side][rank] if rank < around.in_topic[side] else 0
                )

    cdef void _gather(self, Lattice lattice, int32_t step, int side, Surroundings* around) noexcept:
        """List one side's content words. A word that comes twice in a sentence may change its
        sense, so each occurrence takes its topic from its own half of what lies between them.
        """
        cdef int32_t distance, other, word, seen = 0, own_word = self._word(lattice, step)
        cdef bint in_sentence = True, is_repeated = False
        for distance in range(1, 4 * REACH):
            other = step + (distance if side else -distance)
            if seen == REACH or not 0 <= other < lattice.path_length:
                break
            word = self._word(lattice, other)
            if not 0 < word < self.word_vectors.shape[0]:
                in_sentence &= lattice.text[edge_at(lattice, other).start] not in ".?!"
            elif word != own_word:  # Its own vector would only vote for its commonest sense.
                around.content[side][seen] = word
                seen += 1
            elif in_sentence:
                is_repeated = True
                break
        around.in_topic[side] = (seen + side) // 2 if is_repeated else seen
        for other in range(seen, REACH):
            around.content[side][other] = 0

    cdef void encode(self, const Surroundings* around, int16_t* features) noexcept:
        cdef const int8_t* vector
        cdef int32_t side, i, size = self.neighbour_dimensions
        self._encode_topic(around, features)
        features += self.word_vectors.shape[1]
        self._encode_local(around, features)
        features += self.local_weights.shape[0]
        for side in range(2):
            vector = &self.word_vectors[around.content[side][0], 0]
            for i in range(size):
                features[side * size + i] = clipped(vector[i] * self.word_scale)

    cdef void _encode_topic(self, const Surroundings* around, int16_t* topic) noexcept:
        cdef int16_t[MOST_FEATURES] total
        cdef const int8_t* vector
        cdef int32_t side, rank, word, i, size = self.word_vectors.shape[1]
        cdef int16_t weight
        cdef float scale = 0
        for i in range(size):
            total[i] = 0
        for side in range(2):
            for rank in range(min(around.in_topic[side], <uint8_t> REACH)):
                word = around.content[side][rank]
                vector = &self.word_vectors[word, 0]
                weight = <int16_t> (4 * NEARNESS[rank] * self.word_weights[word] + 0.5)
                for i in range(size):
                    total[i] += weight * vector[i]
        for i in range(size):
            scale += <float> total[i] * total[i]
        scale = FEATURE_UNIT / sqrtf(scale) if scale else 0
        for i in range(size):
            topic[i] = <int16_t> (total[i] * scale)

    cdef void _encode_local(self, const Surroundings* around, int16_t* local) noexcept:
        """The inputs are the shapes, the nearest content words, and half of the next two."""
        cdef int16_t[MOST_FEATURES] inputs, hidden
        cdef const int8_t* vector
        cdef int32_t slot, i, size, count = 0
        for slot in range(N_SHAPES + 4):
            if slot < N_SHAPES:
                vector = &self.shape_vectors[slot, around.shapes[slot] % 512, 0]
                size = self.shape_vectors.shape[2]
            else:
                i = slot - N_SHAPES
                vector = &self.word_vectors[around.content[i % 2][i // 2], 0]
                size = self.word_vectors.shape[1] >> i // 2
            for i in range(size):
                inputs[count + i] = vector[i]
            count += size
        cdef int32_t[MOST_FEATURES] totals
        cdef float unit
        multiply(self.hidden_weights, inputs, totals)
        for i in range(self.hidden_weights.shape[0]):
            unit = (<float> totals[i] + self.hidden_biases[i]) * self.hidden_scale
            hidden[i] = <int16_t> min(max(unit, 0), BRIGHTEST)
        multiply(self.local_weights, hidden, totals)
        for i in range(self.local_weights.shape[0]):
            local[i] = clipped(totals[i] * self.local_scale)


cdef inline void multiply(
    const int16_t[:, ::1] matrix, const int16_t* vector, int32_t* totals
) noexcept:
    """Four rows at a time, which share their reads of the vector."""
    cdef Py_ssize_t row, i, width = matrix.shape[1]
    cdef const int16_t* rows
    cdef int32_t first, second, third, fourth
    for row in range(0, matrix.shape[0], 4):
        rows, first, second, third, fourth = &matrix[row, 0], 0, 0, 0, 0
        for i in range(width):
            first += rows[i] * vector[i]
            second += rows[width + i] * vector[i]
            third += rows[2 * width + i] * vector[i]
            fourth += rows[3 * width + i] * vector[i]
        totals[row], totals[row + 1] = first, second
        totals[row + 2], totals[row + 3] = third, fourth


cdef inline int16_t clipped(float feature) noexcept:
    return <int16_t> min(max(feature, -16383), 16383)
