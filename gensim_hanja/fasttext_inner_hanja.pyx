"""The training loop: skip-gram and CBOW, with negative sampling or hierarchical softmax.

A word's vector is composed once, into a ring, when it enters the window. Each position then
trains the window's vectors against the centre word's outputs as one small dense block. When
the word leaves the window, its whole change goes to its rows at once.
"""

cimport cython
from libc.math cimport isnan, log
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t, uintptr_t
from libc.string cimport memcpy

from gensim_hanja.isa cimport (
    TILE_INPUTS, TILE_OUTPUTS, TILE_PITCH, Primitives, Upcoming, primitives,
)
from gensim_hanja._core.keyindex cimport prefetch, scramble

import numpy as np

from gensim_hanja._core.rows import new_rows, with_padding


cdef enum:
    AHEAD = 12  # Positions by which drawing and fetching lead training; under POOL - 1.
    CACHED_LEVELS = 7  # Of the tree: their rows need no fetching.
    SENTENCE_END = -2  # As in gensim_hanja.training.jobs.

cdef float POSITION_RATE = 0.001  # Every position updates these rows, so they need tiny steps.


include "training/loop_copies.pxi"
include "training/loop_draws.pxi"
include "training/loop_queue.pxi"


@cython.final
cdef class Worker:
    """One thread's training state. `training.plan` validates the arguments.

    Parameters
    ----------
    word_rows, ngram_rows : Table
    terms : `subwords.table.Terms`, how each word is made of rows, which it names by their places.
    keep : (words,) the chance, out of 2**32 - 1, that a word survives subsampling.
    reuse : how many positions, POOL apart, share each negative while its row is in the cache.
    negative_rows, aliases : Table and `alias_table`, or None if `negative` is 0.
    tree_rows, paths : Table and each word's (starts, places, codes), or None.
    position_rows : Table of 2 * window + 1 rows, all busy, that weigh CBOW's context, or None.
    """

    cdef const Primitives* simd
    cdef Table word_rows, ngram_rows, negative_rows, tree_rows, position_rows
    cdef list tables
    cdef WordCache cache
    cdef const float[::1] term_weights, term_steps, own_weights, own_steps
    cdef const int64_t[::1] term_starts, path_starts
    cdef const int32_t[::1] term_rows, path_nodes
    cdef const uint8_t[::1] path_codes
    cdef const uint32_t[::1] keep
    cdef Py_ssize_t width, window, negative
    cdef bint skip_gram, cbow_mean, hierarchical, compute_loss, stopped

    cdef int32_t[::1] words, cache_slots, sentence_ends
    cdef Py_ssize_t length, sentence_count, ring_size
    cdef float[:, ::1] ring, entered  # Each vector now, and as it was composed.
    cdef uintptr_t[:, ::1] context  # CBOW's vectors, and their positions' weights.
    cdef float[::1] context_factors
    cdef float[:, ::1] scratch  # CBOW's input, its copy, and a row of zeros.
    cdef uintptr_t[::1] addresses
    cdef float[::1] factors, tile
    cdef Draws draws
    cdef RowQueue upcoming
    cdef float alpha
    cdef double loss, likelihood

    def __init__(
        self, *, Table word_rows not None, Table ngram_rows not None, WordCache cache not None,
        terms, keep, negative, reuse, negative_rows, aliases, tree_rows, paths, position_rows,
        skip_gram, cbow_mean, window, shrink_windows, compute_loss, isa=None,
    ):
        self.simd = primitives(isa)
        self.word_rows, self.ngram_rows = word_rows, ngram_rows
        self.negative_rows, self.tree_rows = negative_rows, tree_rows
        self.position_rows = position_rows
        tables = word_rows, ngram_rows, negative_rows, tree_rows, position_rows
        self.tables = list(filter(None, tables))
        for table in self.tables:
            (<Table>table).simd = self.simd
        self.width, self.cache = word_rows.width, cache
        self.term_starts, self.term_rows, self.term_weights, self.term_steps = terms[:4]
        self.own_weights, self.own_steps = terms[4:]
        self.keep, self.negative = keep, negative
        self.hierarchical = paths is not None
        if self.hierarchical:
            self.path_starts, self.path_nodes, self.path_codes = paths
        self.skip_gram, self.cbow_mean = skip_gram, cbow_mean
        self.window, self.compute_loss = window, compute_loss

        most_rows = np.diff(terms.starts).max() + 1
        self.addresses = np.empty(most_rows, np.uintp)
        self.factors = np.empty(most_rows, np.float32)
        self.draws = Draws(negative, reuse, aliases, window, shrink_windows)
        self.upcoming = RowQueue()
        self.scratch = new_rows(3, self.width)
        self.tile = new_rows(1, TILE_INPUTS * TILE_PITCH)[0]

    def train(
        self, const int32_t[::1] tokens, double first_alpha, double last_alpha, uint64_t seed
    ):
        """Train on word indices, without the GIL; return the words trained and their loss.

        In `tokens`, -2 ends a sentence and any other number that is no index is skipped.
        The loss is NaN once training has diverged.
        """
        self.words, self.cache_slots = np.empty((2, tokens.shape[0]), np.int32)
        self.sentence_ends = np.empty(tokens.shape[0] + 1, np.int32)
        self.ring_size = min(2 * self.window + 1, tokens.shape[0] + 1)
        self.ring = new_rows(self.ring_size, self.width)
        self.entered = new_rows(self.ring_size, self.width)
        self.context = np.empty((2, self.ring_size), np.uintp)
        self.context_factors = np.empty(self.ring_size, np.float32)
        self.draws.state, self.loss, self.likelihood = seed, 0, 1
        with nogil:
            self.subsample(tokens)
            self.run(first_alpha, last_alpha)
        return self.length, self.loss - log(self.likelihood)

    def stop(self):
        """From any thread: make the running `train` call, and later ones, return at once."""
        self.stopped = True

    def empty_cache(self):
        """Hand over what the cached words have learnt, once no other thread is training."""
        cdef int32_t held
        for held in range(self.cache.words.shape[0]):
            self.settle(held, &self.scratch[0, 0])
            self.cache.bases[held, :] = self.cache.vectors[held, :]
            self.cache.uses_left[held] = 0

    def flush(self):
        """Hand over what the copies of busy rows have learnt."""
        for table in self.tables:
            (<Table>table).flush()

    cdef void subsample(self, const int32_t[::1] tokens) noexcept nogil:
        cdef Py_ssize_t at
        cdef int32_t token
        self.length = self.sentence_count = 0
        for at in range(tokens.shape[0]):
            token = tokens[at]
            if 0 <= token < self.keep.shape[0]:
                self.words[self.length] = token
                self.length += self.draws.random() >> 32 <= self.keep[token]
            elif token == SENTENCE_END:
                self.sentence_ends[self.sentence_count] = <int32_t>self.length
                self.sentence_count += 1
        self.sentence_ends[self.sentence_count] = <int32_t>self.length
        self.sentence_count += 1
        for at in range(self.length):
            self.cache_slots[at] = self.cache.slot_of[self.words[at]]

    cdef void run(self, double first_alpha, double last_alpha) noexcept nogil:
        cdef Py_ssize_t window = self.window, sentence, start = 0, end, centre, reach
        cdef Py_ssize_t next_in = 0, next_out = 0
        cdef double slope = (last_alpha - first_alpha) / max(self.length, 1)
        self.draws.start()
        for centre in range(AHEAD):
            self.prepare(centre)
        for sentence in range(self.sentence_count):
            end = self.sentence_ends[sentence]
            for centre in range(start, end):
                while next_in < min(centre + window + 1, end):
                    self.enter(next_in)
                    next_in += 1
                self.prepare(centre + AHEAD)
                self.alpha = <float>(first_alpha + slope * centre)
                reach = self.draws.reaches[centre % POOL]
                if end - start > 1:
                    self.train_window(
                        centre, max(centre - reach, start), min(centre + reach + 1, end)
                    )
                while next_out < (end if centre + 1 == end else centre + 1 - window):
                    self.leave(next_out)
                    next_out += 1
                if self.stopped or isnan(self.loss):
                    return
            start = end

    cdef inline uint32_t ring_index(self, Py_ssize_t position) noexcept nogil:
        return <uint32_t>position % <uint32_t>self.ring_size

    cdef inline float* slot(self, Py_ssize_t position) noexcept nogil:
        return &self.ring[self.ring_index(position), 0]

    cdef inline bint needs_composing(self, Py_ssize_t position) noexcept nogil:
        cdef int32_t held = self.cache_slots[position]
        return held < 0 or self.cache.uses_left[held] <= 0

    cdef void enter(self, Py_ssize_t position) noexcept nogil:
        cdef int32_t word = self.words[position], held = self.cache_slots[position]
        cdef float* vector = self.slot(position)
        cdef float* entered = &self.entered[self.ring_index(position), 0]
        if not self.needs_composing(position):
            self.cache.uses_left[held] -= 1
            self.simd.copy_twice(vector, entered, &self.cache.vectors[held, 0], self.width)
            return
        if held >= 0:
            self.cache.uses_left[held] = self.cache.periods[held] - 1
            self.settle(held, vector)
        self.compose(word, vector)
        if held >= 0:
            self.simd.copy_twice(
                &self.cache.vectors[held, 0], &self.cache.bases[held, 0], vector, self.width
            )
        memcpy(entered, vector, self.width * sizeof(float))

    cdef void leave(self, Py_ssize_t position) noexcept nogil:
        cdef int32_t held = self.cache_slots[position]
        cdef float* vector = self.slot(position)
        cdef float* entered = &self.entered[self.ring_index(position), 0]
        cdef float* cached
        if held < 0:
            self.subtract(vector, vector, entered)
            self.distribute(self.words[position], vector)
        else:
            cached = &self.cache.vectors[held, 0]
            self.simd.add_change(cached, cached, vector, entered, self.width)

    cdef void settle(self, int32_t held, float* change) noexcept nogil:
        """Pass what a cached vector has learnt on to the word's rows."""
        self.subtract(change, &self.cache.vectors[held, 0], &self.cache.bases[held, 0])
        self.distribute(self.cache.words[held], change)

    cdef inline void subtract(self, float* change, float* now, float* before) noexcept nogil:
        self.simd.add_change(change, &self.scratch[2, 0], now, before, self.width)

    cdef inline float** listed_rows(self) noexcept nogil:
        return <float**>&self.addresses[0]

    cdef inline Py_ssize_t list_rows(
        self, int32_t word, const float[::1] of_terms, const float[::1] of_words
    ) noexcept nogil:
        """Put a word's rows in `addresses` and their `factors` beside them; return how many."""
        cdef int64_t first = self.term_starts[word], count = self.term_starts[word + 1] - first
        cdef float** rows = self.listed_rows()
        if count:
            self.ngram_rows.list_rows(&self.term_rows[first], count, rows)
            memcpy(&self.factors[0], &of_terms[first], count * sizeof(float))
        rows[count], self.factors[count] = self.word_rows.row(word), of_words[word]
        return count + 1

    cdef void compose(self, int32_t word, float* vector) noexcept nogil:
        cdef Py_ssize_t count = self.list_rows(word, self.term_weights, self.own_weights)
        self.simd.gather(vector, self.listed_rows(), &self.factors[0], count, self.width)

    cdef void distribute(self, int32_t word, const float* change) noexcept nogil:
        cdef Py_ssize_t count = self.list_rows(word, self.term_steps, self.own_steps)
        self.simd.scatter(change, self.listed_rows(), &self.factors[0], count, self.width)
        if count > 1:
            self.ngram_rows.count_updates(&self.term_rows[self.term_starts[word]], count - 1)

    cdef void prepare(self, Py_ssize_t centre) noexcept nogil:
        """Make this position's random choices, and have the rows of the next one fetched."""
        self.draws.advance(centre)
        if centre + 3 < self.length:
            self.expect_outputs(centre + 1)
        if centre + self.window + 3 < self.length:
            self.expect_inputs(centre + self.window + 1)

    cdef inline void expect_outputs(self, Py_ssize_t centre) noexcept nogil:
        cdef int32_t word = self.words[centre]
        cdef int64_t k
        if self.negative:
            self.upcoming.add(self.negative_rows.row(word))
            k = self.draws.first_renewed(centre)
            while k < self.negative:
                self.upcoming.add(self.negative_rows.row(self.draws.negatives[centre % POOL, k]))
                k += self.draws.renewal_step(centre)
        if self.hierarchical and self.path_nodes.shape[0]:
            for k in range(self.path_starts[word] + CACHED_LEVELS, self.path_starts[word + 1]):
                self.upcoming.add(self.tree_rows.row(self.path_nodes[k]))
            prefetch(&self.path_starts[self.words[centre + 2]])
            k = self.path_starts[self.words[centre + 1]]
            prefetch(&self.path_nodes[0] + k)
            prefetch(&self.path_nodes[0] + k + 16)
            prefetch(&self.path_codes[0] + k)

    cdef inline void expect_inputs(self, Py_ssize_t entering) noexcept nogil:
        """Each table is fetched one position before it leads to the next."""
        cdef int32_t word = self.words[entering], held = self.cache_slots[entering]
        cdef int64_t term
        if held >= 0:
            self.upcoming.add(&self.cache.vectors[held, 0])
        if self.needs_composing(entering):
            if held >= 0:
                self.upcoming.add(&self.cache.bases[held, 0])
            self.upcoming.add(self.word_rows.row(word))
            for term in range(self.term_starts[word], self.term_starts[word + 1]):
                self.upcoming.add(self.ngram_rows.row(self.term_rows[term]))
        if self.needs_composing(entering + 1):
            word = self.words[entering + 1]
            prefetch(&self.own_weights[word])
            prefetch(&self.own_steps[word])
            for term in range(self.term_starts[word] // 16 * 16, self.term_starts[word + 1], 16):
                prefetch(&self.term_rows[term])
                prefetch(&self.term_weights[term])
                prefetch(&self.term_steps[term])
        prefetch(&self.term_starts[self.words[entering + 2]])
        prefetch(&self.cache.uses_left[max(self.cache_slots[entering + 2], 0)])

    cdef void train_window(
        self, Py_ssize_t centre, Py_ssize_t start, Py_ssize_t end
    ) noexcept nogil:
        cdef float* inputs[TILE_INPUTS]
        cdef Py_ssize_t position
        cdef int count = 0
        if not self.skip_gram:
            self.train_bag(centre, start, end)
            return
        for position in range(start, end):
            if position != centre:
                inputs[count] = self.slot(position)
                count += 1
            if count == TILE_INPUTS or (count and position + 1 == end):
                self.train_outputs(centre, inputs, count)
                count = 0

    cdef void train_bag(self, Py_ssize_t centre, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        cdef float* bag = &self.scratch[0, 0]
        cdef float* before = &self.scratch[1, 0]
        cdef float** rows = <float**>&self.context[0, 0]
        cdef float** weights = <float**>&self.context[1, 0]
        cdef Py_ssize_t count = end - start - 1, width = self.width, position, k
        cdef float into_bag = 1.0 / count if self.cbow_mean else 1
        cdef float out_of_bag = 1 if self.cbow_mean else 1.0 / count
        cdef Py_ssize_t past_window = centre + self.window + 1
        for k in range(count):
            position = start + k + (start + k >= centre)
            rows[k] = self.slot(position)
            if self.position_rows is not None:
                weights[k] = self.position_rows.row(<int32_t>(position - past_window))
        if self.position_rows is None:
            self.simd.gather(bag, rows, self.repeated(into_bag, count), count, width)
        else:
            self.simd.weigh(bag, rows, weights, count, into_bag, width)
        memcpy(before, bag, width * sizeof(float))
        self.train_outputs(centre, &bag, 1)
        self.subtract(bag, bag, before)
        if self.position_rows is None:
            self.simd.scatter(bag, rows, self.repeated(out_of_bag, count), count, width)
        else:
            self.simd.unweigh(bag, rows, weights, count, POSITION_RATE, out_of_bag, width)
            self.position_rows.count_update_of_all()

    cdef inline float* repeated(self, float factor, Py_ssize_t count) noexcept nogil:
        cdef Py_ssize_t k
        for k in range(count):
            self.context_factors[k] = factor
        return &self.context_factors[0]

    cdef void train_outputs(self, Py_ssize_t centre, float** inputs, int rows_in) noexcept nogil:
        """Train the inputs to predict the centre word, a tile of outputs at a time."""
        cdef int32_t rows[TILE_OUTPUTS]
        cdef float labels[TILE_PITCH]
        cdef int32_t word = self.words[centre]
        cdef int64_t k
        cdef int count = 0
        if self.hierarchical:
            for k in range(self.path_starts[word], self.path_starts[word + 1]):
                rows[count], labels[count] = self.path_nodes[k], 1 - self.path_codes[k]
                count += 1
                if count == TILE_OUTPUTS or k + 1 == self.path_starts[word + 1]:
                    self.train_tile(inputs, rows_in, self.tree_rows, rows, labels, count)
                    count = 0
        if self.negative:
            rows[0], labels[0], count = word, 1, 1
            for k in range(self.negative):
                rows[count], labels[count] = self.draws.negatives[centre % POOL, k], 0
                count += rows[count] != word
                if count == TILE_OUTPUTS or (count and k + 1 == self.negative):
                    self.train_tile(inputs, rows_in, self.negative_rows, rows, labels, count)
                    count = 0

    cdef void train_tile(
        self, float** inputs, int input_count, Table table, int32_t* rows, float* labels, int count
    ) noexcept nogil:
        cdef float* tile = &self.tile[0]
        cdef float* outputs[TILE_OUTPUTS]
        cdef float rates[TILE_PITCH]
        cdef float targets[TILE_PITCH]
        cdef int i, j
        for j in range(TILE_PITCH):
            rates[j] = self.alpha if j < count else 0
            targets[j] = labels[j] if j < count else 0
        for j in range(TILE_OUTPUTS):
            outputs[j] = table.row(rows[j]) if j < count else &self.scratch[2, 0]
        self.simd.predict(inputs, input_count, outputs, tile, self.width)
        if isnan(tile[0]):
            self.loss = tile[0]
            return
        if self.compute_loss:
            self.add_loss(tile, labels, input_count, count)
        for i in range(input_count):
            for j in range(TILE_PITCH):
                tile[i * TILE_PITCH + j] = (targets[j] - tile[i * TILE_PITCH + j]) * rates[j]
        self.simd.update(inputs, input_count, outputs, tile, self.upcoming.take(), self.width)
        table.count_updates(rows, count)

    cdef void add_loss(
        self, const float* tile, const float* labels, int input_count, int output_count
    ) noexcept nogil:
        """Multiply the probabilities together, so that a logarithm is rarely needed."""
        cdef int i, j
        cdef double probability
        for i in range(input_count):
            for j in range(output_count):
                probability = tile[i * TILE_PITCH + j]
                self.likelihood *= max(probability if labels[j] else 1 - probability, 1e-7)
            if self.likelihood < 1e-200:
                self.loss -= log(self.likelihood)
                self.likelihood = 1
