"""Choose among the readings of each homograph on a path, from the words around it."""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t

from gensim_hanja._core.script cimport is_hanja
from gensim_hanja._core.trie cimport Node
from gensim_hanja.hanja._search cimport NO_ENTRY, Edge, Lattice, Search

import numpy as np

from gensim_hanja.hanja.lexicon import COST_UNITS_PER_NAT

cdef enum:
    MOST_DIMENSIONS = 128  # With more, or a longer reach, the integer sums could overflow.
    REACH = 10  # Content words on each side that make up the topic.
    CUE_REACH = 3  # Those that also count as themselves.
    NEIGHBOUR_REACH = 4  # Pieces within which a content word is a neighbour.
    MOST_CUES = 5 + 2 * CUE_REACH
    MOST_CHOICES = 16
    HOPELESS = 72  # A reading in another class, this much dearer, is not considered.

cdef enum Cue:
    JOINED_BEFORE, SPACED_BEFORE, JOINED_AFTER, SPACED_AFTER, SECOND_AFTER
    CONTENT_BEFORE, CONTENT_AFTER, NEARBY

cdef int16_t[REACH] TOPIC_WEIGHTS = [12, 10, 8, 7, 6, 5, 5, 4, 4, 3]

cdef struct Choices:
    int32_t count
    int32_t entries[MOST_CHOICES]
    float priors[MOST_CHOICES]  # Log odds before the context is seen.

cdef struct Surroundings:
    int16_t topic[MOST_DIMENSIONS]
    float topic_scale
    int32_t neighbours[2]  # The content words before and after, or 0.
    int32_t cue_count
    uint32_t cues[MOST_CUES]


@cython.final
cdef class Chooser:
    """Applies a `gensim_hanja.hanja.context.ContextModel` to the paths of a search."""

    cdef Search search
    cdef const uint16_t[::1] words, senses
    cdef const int8_t[:, ::1] word_vectors, sense_vectors
    cdef const float[::1] sense_scales, sense_biases
    cdef const int32_t[::1] cue_offsets
    cdef const uint32_t[::1] cue_keys
    cdef const int8_t[::1] cue_weights
    cdef float word_scale, cue_scale, class_weight, frequency_weight
    cdef int32_t boundary, dimensions, neighbour_dimensions

    def __cinit__(self, reader, model):
        model.check(len(reader.lexicon.lengths), MOST_DIMENSIONS)
        self.search, self.boundary = reader.search, reader.lexicon.class_of.sentence_boundary
        self.words, self.senses = model.words, model.senses
        self.word_vectors, self.sense_vectors = model.word_vectors, model.sense_vectors
        self.sense_scales, self.sense_biases = model.sense_scales, model.sense_biases
        self.cue_offsets, self.cue_keys = model.cue_offsets, model.cue_keys
        self.cue_weights = model.cue_weights
        self.word_scale, self.cue_scale, class_weight, frequency_weight = model.factors
        self.class_weight = class_weight / COST_UNITS_PER_NAT
        self.frequency_weight = frequency_weight / COST_UNITS_PER_NAT
        self.dimensions = self.word_vectors.shape[1]
        self.neighbour_dimensions = (self.sense_vectors.shape[1] - self.dimensions) // 2

    def spans(self, str text not None):
        """The text's Hanja runs, as (start, end, hanja)."""
        cdef Lattice lattice = self.search.analyse(text, self.boundary)
        cdef Choices choices
        cdef Surroundings around
        cdef int32_t step, choice, best
        cdef float score, best_score = 0
        # Choices are applied last, so that none of them changes another's context.
        for step in range(lattice.path_length):
            self._list_choices(lattice, step, &choices)
            lattice.output[step] = 0
            if choices.count > 1:
                self._describe(lattice, step, &around)
                best = 0
                for choice in range(choices.count):
                    score = self._score(self.senses[choices.entries[choice]], &around)
                    score += choices.priors[choice]
                    if choice == 0 or score > best_score:
                        best, best_score = choice, score
                lattice.output[step] = choices.entries[best] + 1
        for step in range(lattice.path_length):
            if lattice.output[step]:
                edge_at(lattice, step).entry = <int32_t> lattice.output[step] - 1
        return self.search.read_path(lattice, True)

    def observe(self, str text not None, const uint8_t[::1] wanted not None):
        """For training: what `spans` sees at each homograph whose likeliest sense is `wanted`.

        Returns a list of (start, end, entries, priors, features, cues). The entry that the
        search chose comes first; `features` is what a sense's vector is multiplied by.
        """
        if wanted.shape[0] != self.sense_vectors.shape[0]:
            raise ValueError("`wanted` needs one flag for each sense")
        cdef Lattice lattice = self.search.analyse(text, self.boundary)
        cdef Choices choices
        cdef Surroundings around
        cdef float[::1] features
        cdef int32_t step, side, i, near = self.neighbour_dimensions
        found = []
        for step in range(lattice.path_length):
            self._list_choices(lattice, step, &choices)
            if choices.count < 2 or not wanted[self.senses[choices.entries[0]]]:
                continue
            self._describe(lattice, step, &around)
            features = array = np.empty(self.sense_vectors.shape[1], np.float32)
            for i in range(self.dimensions):
                features[i] = around.topic[i] * around.topic_scale
            for side in range(2):
                for i in range(near):
                    features[self.dimensions + side * near + i] = (
                        self.word_vectors[around.neighbours[side], i] * self.word_scale
                    )
            found.append((
                edge_at(lattice, step).start,
                edge_at(lattice, step).end,
                [choices.entries[i] for i in range(choices.count)],
                [choices.priors[i] for i in range(choices.count)],
                array,
                [around.cues[i] for i in range(around.cue_count)],
            ))
        return found

    cdef void _list_choices(self, Lattice lattice, int32_t step, Choices* choices) noexcept:
        """The readings of a piece, each in the class where it fits its neighbours best."""
        cdef Edge* edge = edge_at(lattice, step)
        cdef int32_t place, entry, choice, node = 0, word_class = -1, cheapest = 0, class_cost = 0
        cdef float prior
        choices.count = 0
        if edge.entry == NO_ENTRY or not self.senses[edge.entry]:
            return
        for place in range(edge.start, edge.end):
            if is_hanja(lattice.text[place]):
                return
            node = self.search.trie.child(node, lattice.text[place])
        choices.count, choices.entries[0], choices.priors[0] = 1, edge.entry, 0
        cdef int32_t chosen_cost = edge.cost + self._fit(lattice, step, edge.word_class)
        cdef Node* piece = &self.search.trie.nodes[node]
        for entry in range(piece.first_key, piece.first_key + piece.key_count):
            if self.search.classes[entry] != word_class:
                word_class, cheapest = self.search.classes[entry], self.search.costs[entry]
                class_cost = cheapest + self._fit(lattice, step, word_class) - chosen_cost
            if class_cost >= HOPELESS or not self.senses[entry]:
                continue
            prior = -self.class_weight * class_cost
            prior -= self.frequency_weight * (self.search.costs[entry] - cheapest)
            choice = 0
            while choice < choices.count and (
                self.senses[choices.entries[choice]] != self.senses[entry]
            ):
                choice += 1
            if choice == choices.count < MOST_CHOICES:
                choices.count += 1
            elif choice == choices.count or prior <= choices.priors[choice]:
                continue
            choices.entries[choice], choices.priors[choice] = entry, prior

    cdef inline int32_t _fit(self, Lattice lattice, int32_t step, int32_t word_class) noexcept:
        """The cost of the transitions into and out of a piece, were it of this class."""
        cdef int32_t before = edge_at(lattice, step - 1).word_class
        cdef int32_t after = edge_at(lattice, step + 1).word_class
        return (
            self.search.transitions[is_spaced(lattice, step), before, word_class]
            + self.search.transitions[is_spaced(lattice, step + 1), word_class, after]
        )

    cdef inline int32_t _word(self, Lattice lattice, int32_t step) noexcept:
        cdef int32_t entry = edge_at(lattice, step).entry
        return 0 if entry == NO_ENTRY else self.words[entry]

    cdef void _describe(self, Lattice lattice, int32_t step, Surroundings* around) noexcept:
        cdef int32_t side, distance, other, word, seen, i, own_word = self._word(lattice, step)
        cdef int32_t dimensions = self.dimensions
        cdef const int8_t* vector
        cdef int16_t weight
        cdef int64_t square = 0
        around.cue_count = 0
        add_cue(around, JOINED_BEFORE + is_spaced(lattice, step), self._word(lattice, step - 1))
        add_cue(around, JOINED_AFTER + is_spaced(lattice, step + 1), self._word(lattice, step + 1))
        add_cue(around, SECOND_AFTER, self._word(lattice, step + 2))
        for i in range(dimensions):
            around.topic[i] = 0
        for side in range(2):
            around.neighbours[side] = seen = 0
            for distance in range(1, 4 * REACH):
                other = step + (distance if side else -distance)
                if seen == REACH or not 0 <= other < lattice.path_length:
                    break
                word = self._word(lattice, other)
                # The homograph's own vector would only vote for its commonest sense.
                if not 0 < word < self.word_vectors.shape[0] or word == own_word:
                    continue
                if seen == 0 and distance <= NEIGHBOUR_REACH:
                    around.neighbours[side] = word
                    add_cue(around, CONTENT_BEFORE + side, word)
                if seen < CUE_REACH:
                    add_cue(around, NEARBY, word)
                vector, weight = &self.word_vectors[word, 0], TOPIC_WEIGHTS[seen]
                for i in range(dimensions):
                    around.topic[i] += weight * vector[i]
                seen += 1
        for i in range(dimensions):
            square += <int32_t> around.topic[i] * around.topic[i]
        around.topic_scale = 1 / sqrt(<double> square) if square else 0

    cdef float _score(self, int32_t sense, const Surroundings* around) noexcept:
        cdef const int8_t* weights = &self.sense_vectors[sense, 0]
        cdef const int8_t* vector
        cdef int32_t i, side, low, count, half, topic = 0, neighbours = 0, cues = 0
        for i in range(self.dimensions):
            topic += <int16_t> weights[i] * around.topic[i]
        weights += self.dimensions
        for side in range(2):
            vector = &self.word_vectors[around.neighbours[side], 0]
            for i in range(self.neighbour_dimensions):
                neighbours += <int16_t> weights[i] * <int16_t> vector[i]
            weights += self.neighbour_dimensions
        for i in range(around.cue_count):
            low = self.cue_offsets[sense]
            count = self.cue_offsets[sense + 1] - low
            while count > 1:
                half = count >> 1
                low += half if self.cue_keys[low + half] <= around.cues[i] else 0
                count -= half
            if count and self.cue_keys[low] == around.cues[i]:
                cues += self.cue_weights[low]
        return self.sense_biases[sense] + self.cue_scale * cues + self.sense_scales[sense] * (
            topic * around.topic_scale + neighbours * self.word_scale
        )


cdef inline Edge* edge_at(Lattice lattice, int32_t step) noexcept:
    """An edge of the path; beyond either end, the boundary."""
    return &lattice.edges[lattice.path[step] if 0 <= step < lattice.path_length else 0]


cdef inline bint is_spaced(Lattice lattice, int32_t step) noexcept:
    """Whether a space or an end of the text comes just before this step."""
    if not 0 < step < lattice.path_length:
        return True
    return edge_at(lattice, step - 1).end != edge_at(lattice, step).start


cdef inline void add_cue(Surroundings* around, int32_t kind, int32_t word) noexcept:
    around.cues[around.cue_count] = kind << 16 | word
    around.cue_count += 1
