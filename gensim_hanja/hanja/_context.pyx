"""Choose among the readings of each homograph on a path, from the words around it."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from gensim_hanja._core.script cimport is_hanja
from gensim_hanja._core.trie cimport Node
from gensim_hanja.hanja._search cimport NO_ENTRY, Edge, Lattice, Search, edge_at, is_spaced
from gensim_hanja.hanja._surroundings cimport (
    FEATURE_UNIT, MOST_FEATURES, N_CUES, Describer, Surroundings
)

import numpy as np

from gensim_hanja.hanja.lexicon import COST_UNITS_PER_NAT

cdef enum:
    MOST_CHOICES = 10
    HOPELESS = 72  # A reading in another class, this much dearer, is not considered.
    OUT_OF_REACH = 8  # Nats that no context is trusted to make up for.
    LIKELY = 32  # A word is ambiguous if another reading costs at most this much more.

cdef struct Choices:  # The entry that the search chose comes first.
    int32_t count
    int32_t entries[MOST_CHOICES]
    int16_t class_costs[MOST_CHOICES]  # Of a reading's class here, beside the one on the path.
    int16_t rank_costs[MOST_CHOICES]  # Of a reading, beside the cheapest of its class.

cdef struct Occurrence:
    int32_t start, end, entry
    Choices choices
    Surroundings around

cdef Occurrence EXAMPLE
OCCURRENCE = np.asarray(<Occurrence[:1]> &EXAMPLE).dtype


@cython.final
cdef class Chooser:
    """Applies a `gensim_hanja.hanja.context.ContextModel` to the paths of a search."""

    cdef Search search
    cdef readonly Describer describer
    cdef const uint16_t[::1] senses
    cdef const uint8_t[::1] everyday
    cdef const int8_t[:, ::1] sense_vectors
    cdef const float[::1] sense_scales, sense_biases
    cdef const int32_t[::1] cue_offsets
    cdef const uint32_t[::1] cue_keys
    cdef const int8_t[::1] cue_weights
    cdef float cue_scale, class_weight, rank_weight
    cdef int32_t boundary

    def __cinit__(self, reader, model):
        if len(model.words) != len(reader.lexicon.lengths):
            raise ValueError("the Hanja context model does not fit the lexicon; reinstall it")
        self.describer, self.everyday = Describer(model), model.everyday
        self.search, self.boundary = reader.search, reader.lexicon.class_of.sentence_boundary
        self.senses, self.sense_vectors = model.senses, model.sense_vectors
        self.sense_scales, self.sense_biases = model.sense_scales, model.sense_biases
        self.cue_offsets, self.cue_keys = model.cue_offsets, model.cue_keys
        self.cue_weights, self.cue_scale = model.cue_weights, model.scale_of.cue
        self.class_weight = model.scale_of.class_cost / COST_UNITS_PER_NAT
        self.rank_weight = model.scale_of.rank_cost / COST_UNITS_PER_NAT

    def spans(self, str text not None, bint ambiguous_only=False, bint skip_everyday=False):
        """The text's Hanja runs, as (start, end, hanja)."""
        cdef Lattice lattice = self.search.analyse(text, self.boundary)
        cdef Choices choices
        cdef int32_t step, entry
        # Choices are applied last, so that none of them changes another's context.
        for step in range(lattice.path_length):
            self._list_choices(lattice, step, &choices)
            entry = edge_at(lattice, step).entry
            if ambiguous_only and not is_ambiguous(&choices):
                entry = NO_ENTRY
            elif choices.count > 1:
                entry = choices.entries[self._choose(lattice, step, &choices)]
            if skip_everyday and entry != NO_ENTRY and self.everyday[entry]:
                entry = NO_ENTRY
            lattice.output[step] = entry + 1
        for step in range(lattice.path_length):
            edge_at(lattice, step).entry = <int32_t> lattice.output[step] - 1
        return self.search.read_path(lattice, True)

    def observe(self, str text not None, const int32_t[::1] groups, int32_t[::1] quotas):
        """For training: the bytes of an `OCCURRENCE` for each piece that is wanted.

        An entry is wanted while `quotas[groups[entry]]` is positive, and uses up one of it.
        """
        cdef Lattice lattice = self.search.analyse(text, self.boundary)
        cdef Occurrence seen
        cdef Edge* edge
        cdef bytearray found = bytearray()
        for step in range(lattice.path_length):
            edge = edge_at(lattice, step)
            with cython.boundscheck(True):
                if edge.entry == NO_ENTRY or quotas[groups[edge.entry]] <= 0:
                    continue
                quotas[groups[edge.entry]] -= 1
            memset(&seen, 0, sizeof(seen))
            seen.start, seen.end, seen.entry = edge.start, edge.end, edge.entry
            self._list_choices(lattice, step, &seen.choices)
            self.describer.describe(lattice, step, &seen.around)
            found += (<char*> &seen)[: sizeof(seen)]
        return found

    cdef void _list_choices(self, Lattice lattice, int32_t step, Choices* choices) noexcept:
        """The readings of a piece, each in the class where it fits its neighbours best."""
        cdef Edge* edge = edge_at(lattice, step)
        cdef int32_t place, entry, choice, node = 0, word_class = -1, cheapest = 0
        cdef int32_t class_cost = 0, rank_cost
        choices.count = 0
        if edge.entry == NO_ENTRY or not self.senses[edge.entry]:
            return
        for place in range(edge.start, edge.end):
            if is_hanja(lattice.text[place]):
                return
            node = self.search.trie.child(node, lattice.text[place])
        choices.count, choices.entries[0] = 1, edge.entry
        choices.class_costs[0] = choices.rank_costs[0] = 0
        cdef int32_t chosen_cost = edge.cost + self._fit(lattice, step, edge.word_class)
        cdef Node* piece = &self.search.trie.nodes[node]
        for entry in range(piece.first_key, piece.first_key + piece.key_count):
            if self.search.classes[entry] != word_class:
                word_class, cheapest = self.search.classes[entry], self.search.costs[entry]
                class_cost = cheapest + self._fit(lattice, step, word_class) - chosen_cost
            if class_cost >= HOPELESS or not self.senses[entry]:
                continue
            rank_cost, choice = self.search.costs[entry] - cheapest, 0
            while choice < choices.count and (
                self.senses[choices.entries[choice]] != self.senses[entry]
            ):
                choice += 1
            if choice == choices.count:  # A new sense; in a full list it can oust the dearest.
                choices.count = min(choices.count + 1, MOST_CHOICES)
                if choice == MOST_CHOICES:
                    choice = dearest(choices)
                    if class_cost + rank_cost >= cost_of(choices, choice):
                        continue
            elif class_cost + rank_cost >= cost_of(choices, choice):
                continue
            choices.entries[choice] = entry
            choices.class_costs[choice], choices.rank_costs[choice] = class_cost, rank_cost

    cdef inline int32_t _fit(self, Lattice lattice, int32_t step, int32_t word_class) noexcept:
        """The cost of the transitions into and out of a piece, were it of this class."""
        cdef int32_t before = edge_at(lattice, step - 1).word_class
        cdef int32_t after = edge_at(lattice, step + 1).word_class
        return (
            self.search.transitions[is_spaced(lattice, step), before, word_class]
            + self.search.transitions[is_spaced(lattice, step + 1), word_class, after]
        )

    cdef int32_t _choose(self, Lattice lattice, int32_t step, const Choices* choices) noexcept:
        cdef Surroundings around
        cdef int16_t[MOST_FEATURES] features
        cdef float[MOST_CHOICES] costs
        cdef int32_t choice, sense, best = 0, n_within_reach = 0
        for choice in range(choices.count):
            costs[choice] = self.class_weight * choices.class_costs[choice]
            costs[choice] += self.rank_weight * choices.rank_costs[choice]
            best = choice if costs[choice] < costs[best] else best
        cdef float score, best_score = -INFINITY, limit = costs[best] + OUT_OF_REACH
        for choice in range(choices.count):
            n_within_reach += costs[choice] < limit
        if n_within_reach < 2:
            return best
        self.describer.describe(lattice, step, &around)
        self.describer.encode(&around, features)
        for choice in range(choices.count):
            if costs[choice] < limit:
                sense = self.senses[choices.entries[choice]]
                score = self._dense_score(sense, features) + self._cue_score(sense, &around)
                if score - costs[choice] > best_score:
                    best, best_score = choice, score - costs[choice]
        return best

    cdef float _dense_score(self, int32_t sense, const int16_t* features) noexcept:
        cdef const int8_t* weights = &self.sense_vectors[sense, 0]
        cdef int32_t i, total = 0
        for i in range(self.describer.n_features):
            total += <int16_t> weights[i] * features[i]
        return self.sense_biases[sense] + self.sense_scales[sense] * total / FEATURE_UNIT

    cdef float _cue_score(self, int32_t sense, const Surroundings* around) noexcept:
        cdef int32_t i, low, count, half, total = 0
        for i in range(N_CUES):
            low = self.cue_offsets[sense]
            count = self.cue_offsets[sense + 1] - low
            while count > 1:
                half = count >> 1
                low += half if self.cue_keys[low + half] <= around.cues[i] else 0
                count -= half
            if count and self.cue_keys[low] == around.cues[i]:
                total += self.cue_weights[low]
        return self.cue_scale * total


cdef inline bint is_ambiguous(const Choices* choices) noexcept:
    """Whether a second reading fits here by grammar and frequency alone."""
    cdef int32_t choice
    for choice in range(1, choices.count):
        if cost_of(choices, choice) <= LIKELY:
            return True
    return False


cdef inline int32_t cost_of(const Choices* choices, int32_t choice) noexcept:
    return choices.class_costs[choice] + choices.rank_costs[choice]


cdef inline int32_t dearest(const Choices* choices) noexcept:
    cdef int32_t choice, found = 1
    for choice in range(2, choices.count):
        if cost_of(choices, choice) > cost_of(choices, found):
            found = choice
    return found
