"""The training loop: skip-gram and CBOW, with negative sampling or hierarchical softmax.

A word's vector is composed once, into a ring, when it enters the window. Each position then
trains the window's vectors against the centre word's outputs as one small dense block. When
the word leaves the window, its whole change goes to its rows at once.
"""

cimport cython
from libc.math cimport isnan, log
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t, uintptr_t
from libc.string cimport memcpy, memset

from gensim_hanja.isa cimport (
    BAG_OUTPUTS, QUEUED_LINES, TILE_INPUTS, TILE_OUTPUTS, TILE_PITCH, Context, Outputs, Primitives,
    primitives,
)
from gensim_hanja._core.keyindex cimport prefetch, scramble

import numpy as np

from gensim_hanja._core.rows import new_rows, resized, with_padding


cdef enum:
    AHEAD = 12  # Positions by which drawing and fetching lead training; under POOL - 1.
    BURST = 4  # Positions whose fetching starts together.
    CACHED_LEVELS = 7  # Of the tree: their rows need no fetching.
    SENTENCE_END = -2  # As in gensim_hanja.training.jobs.

cdef float POSITION_RATE = 0.001  # Every position updates these rows, so they need tiny steps.


include "training/loop_queue.pxi"
include "training/loop_copies.pxi"
include "training/loop_draws.pxi"


@cython.final
cdef class Worker:
    """One thread's training state. `training.plan` validates the arguments.

    Parameters
    ----------
    word_rows, ngram_rows, cache : Table, Table and WordCache, of one type: float32 or float16.
    terms : `subwords.table.Terms`, how each word is made of rows, which it names by their places.
    keep : (words,) the chance, out of 2**32 - 1, that a word survives subsampling.
    reuse : how many positions, POOL apart, share each negative while its row is in the cache.
    negative_rows, aliases : Table and `alias_table`, or None if `negative` is 0.
    tree_rows, paths : Table and each word's (starts, places, codes), or None.
    position_rows : Table of 2 * window + 1 rows, all busy, that weigh CBOW's context, or None.
    """

    cdef const Primitives* simd  # For working memory.
    cdef const Primitives* stored  # For the rows of words and n-grams, and the cache.
    cdef Context context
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
    cdef uint8_t[::1] is_composed
    cdef Py_ssize_t length, sentence_count, ring_size
    cdef float[:, ::1] ring, entered  # Each vector now, and as it was composed.
    cdef uintptr_t[:, ::1] bag_rows  # CBOW's vectors, and their positions' weights.
    cdef float[::1] bag_factors
    cdef float[:, ::1] scratch  # CBOW's input and its change, and a row of zeros.
    cdef uintptr_t[::1] addresses
    cdef float[::1] factors, tile
    cdef Draws draws
    cdef Fetcher fetcher
    cdef Outputs outputs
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
        cdef Table table
        for table in self.tables:
            table.simd, table.context = primitives(isa, table.shared.dtype), &self.context
        if not word_rows.shared.dtype == ngram_rows.shared.dtype == cache.rows.dtype:
            raise ValueError("the rows of words and n-grams must be of one type")
        self.stored = word_rows.simd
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
        self.fetcher = Fetcher()
        self.fetcher.context = &self.context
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
        self.is_composed = np.empty(tokens.shape[0], np.uint8)
        self.sentence_ends = np.empty(tokens.shape[0] + 1, np.int32)
        self.ring_size = min(2 * self.window + 1, tokens.shape[0] + 1)
        self.ring = new_rows(self.ring_size, self.width)
        self.entered = new_rows(self.ring_size, self.width)
        self.bag_rows = np.empty((2, self.ring_size), np.uintp)
        self.bag_factors = np.empty(self.ring_size, np.float32)
        self.draws.state, self.context.dice = seed, <uint32_t>scramble(seed)
        self.loss, self.likelihood = 0, 1
        with nogil:
            self.subsample(tokens)
            self.count_uses()
            self.run(first_alpha, last_alpha)
        return self.length, self.loss - log(self.likelihood)

    def stop(self):
        """From any thread: make the running `train` call, and later ones, return at once."""
        self.stopped = True

    def fill_cache(self, Py_ssize_t part=0, Py_ssize_t parts=1):
        """Compose a part of the cached words. All must be, before any thread trains."""
        with nogil:
            self.sweep_cache(part, parts, True)

    def empty_cache(self, Py_ssize_t part=0, Py_ssize_t parts=1):
        """Hand over what a part of the cached words have learnt, once no thread is training."""
        with nogil:
            self.sweep_cache(part, parts, False)

    def flush(self):
        """Hand over what the copies of busy rows have learnt."""
        for table in self.tables:
            (<Table>table).flush()

    cdef void sweep_cache(self, Py_ssize_t part, Py_ssize_t parts, bint filling) noexcept nogil:
        cdef Py_ssize_t count = self.cache.words.shape[0]
        cdef int32_t held
        for held in range(count * part // parts, count * (part + 1) // parts):
            self.expect_rows_of(self.cache.words[min(held + 2, count - 1)])
            self.fetcher.release()
            if filling:
                self.refresh(held, &self.scratch[0, 0])
            else:
                self.settle(held, &self.scratch[0, 0])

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

    cdef void count_uses(self) noexcept nogil:
        """All at once, as threads that kept writing the counts would wait for each other."""
        cdef Py_ssize_t at
        cdef int32_t held
        for at in range(self.length):
            self.cache_slots[at] = held = self.cache.slot_of[self.words[at]]
            self.is_composed[at] = held < 0 or self.cache.count_use(held)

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

    cdef void enter(self, Py_ssize_t position) noexcept nogil:
        cdef int32_t held = self.cache_slots[position]
        cdef float* vector = self.slot(position)
        cdef float* entered = &self.entered[self.ring_index(position), 0]
        if not self.is_composed[position]:
            self.stored.copy_twice(vector, entered, self.cache.vector(held), self.width)
            return
        if held < 0:
            self.compose(self.words[position], vector)
        else:
            self.settle(held, vector)
            self.refresh(held, vector)
        memcpy(entered, vector, self.width * sizeof(float))

    cdef void leave(self, Py_ssize_t position) noexcept nogil:
        cdef int32_t held = self.cache_slots[position]
        cdef float* vector = self.slot(position)
        cdef float* entered = &self.entered[self.ring_index(position), 0]
        cdef void* cached
        if held >= 0:
            cached = self.cache.vector(held)
            self.stored.add_change(cached, cached, vector, entered, &self.context, self.width)
        else:
            self.simd.add_change(vector, self.zeros(), vector, entered, &self.context, self.width)
            self.distribute(self.words[position], vector)

    cdef void settle(self, int32_t held, float* change) noexcept nogil:
        """Pass what a cached vector has learnt on to the word's rows."""
        cdef void* rows[2]
        cdef float signs[2]
        rows[:], signs[:] = [self.cache.vector(held), self.cache.base(held)], [1, -1]
        self.stored.gather(change, rows, signs, 2, self.width)
        self.distribute(self.cache.words[held], change)

    cdef void refresh(self, int32_t held, float* vector) noexcept nogil:
        cdef void* cached = self.cache.vector(held)
        cdef float* zeros = self.zeros()
        self.compose(self.cache.words[held], vector)
        self.stored.add_change(cached, zeros, vector, zeros, &self.context, self.width)
        memcpy(self.cache.base(held), cached, self.cache.row_bytes)

    cdef inline float* zeros(self) noexcept nogil:
        return &self.scratch[2, 0]

    cdef inline void** listed_rows(self) noexcept nogil:
        return <void**>&self.addresses[0]

    cdef inline Py_ssize_t list_rows(
        self, int32_t word, const float[::1] of_terms, const float[::1] of_words
    ) noexcept nogil:
        """Put a word's rows in `addresses` and their `factors` beside them; return how many."""
        cdef int64_t first = self.term_starts[word], count = self.term_starts[word + 1] - first
        cdef void** rows = self.listed_rows()
        if count:
            self.ngram_rows.list_rows(&self.term_rows[first], count, rows)
            memcpy(&self.factors[0], &of_terms[first], count * sizeof(float))
        rows[count], self.factors[count] = self.word_rows.row(word), of_words[word]
        return count + 1

    cdef void compose(self, int32_t word, float* vector) noexcept nogil:
        cdef Py_ssize_t count = self.list_rows(word, self.term_weights, self.own_weights)
        self.stored.gather(vector, self.listed_rows(), &self.factors[0], count, self.width)

    cdef void distribute(self, int32_t word, const float* change) noexcept nogil:
        cdef Py_ssize_t count = self.list_rows(word, self.term_steps, self.own_steps)
        self.stored.scatter(
            change, self.listed_rows(), &self.factors[0], count, &self.context, self.width
        )
        if count > 1:
            self.ngram_rows.count_updates(&self.term_rows[self.term_starts[word]], count - 1)

    cdef void prepare(self, Py_ssize_t centre) noexcept nogil:
        """Make this position's random choices, and have the rows of the next one fetched."""
        self.draws.advance(centre)
        if centre + 1 + 2 * BURST < self.length:
            self.expect_outputs(centre + 1)
        if centre + 1 + 2 * BURST + self.window < self.length:
            self.expect_inputs(centre + self.window + 1)
        if centre % BURST == 0:
            self.fetcher.release()

    cdef inline void expect(self, Table table, int32_t place) noexcept nogil:
        self.fetcher.add_row(table.row(place), table.row_bytes)

    cdef inline void expect_outputs(self, Py_ssize_t centre) noexcept nogil:
        cdef int32_t word = self.words[centre]
        cdef int64_t k
        if self.negative:
            self.expect(self.negative_rows, word)
            k = self.draws.first_renewed(centre)
            while k < self.negative:
                self.expect(self.negative_rows, self.draws.negatives[centre % POOL, k])
                k += self.draws.renewal_step(centre)
        if self.hierarchical and self.path_nodes.shape[0]:
            for k in range(self.path_starts[word] + CACHED_LEVELS, self.path_starts[word + 1]):
                self.expect(self.tree_rows, self.path_nodes[k])
            self.fetcher.add_entry(&self.path_starts[self.words[centre + 2 * BURST]])
            k = self.path_starts[self.words[centre + BURST]]
            self.fetcher.add_entry(&self.path_nodes[0] + k)
            self.fetcher.add_entry(&self.path_nodes[0] + k + 16)
            self.fetcher.add_entry(&self.path_codes[0] + k)

    cdef inline void expect_inputs(self, Py_ssize_t entering) noexcept nogil:
        """Each table is fetched one burst before it leads to the next."""
        cdef int32_t word = self.words[entering], held = self.cache_slots[entering]
        cdef int64_t term
        if held >= 0:
            self.fetcher.add_row(self.cache.vector(held), self.cache.row_bytes)
        if self.is_composed[entering]:
            if held >= 0:
                self.fetcher.add_row(self.cache.base(held), self.cache.row_bytes)
            self.expect_rows_of(word)
        if self.is_composed[entering + BURST]:
            word = self.words[entering + BURST]
            self.fetcher.add_entry(&self.own_weights[word])
            self.fetcher.add_entry(&self.own_steps[word])
            for term in range(self.term_starts[word] // 16 * 16, self.term_starts[word + 1], 16):
                self.fetcher.add_entry(&self.term_rows[term])
                self.fetcher.add_entry(&self.term_weights[term])
                self.fetcher.add_entry(&self.term_steps[term])
        if self.is_composed[entering + 2 * BURST]:
            self.fetcher.add_entry(&self.term_starts[self.words[entering + 2 * BURST]])

    cdef inline void expect_rows_of(self, int32_t word) noexcept nogil:
        cdef int64_t term
        self.expect(self.word_rows, word)
        for term in range(self.term_starts[word], self.term_starts[word + 1]):
            self.expect(self.ngram_rows, self.term_rows[term])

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
        cdef float* change = &self.scratch[1, 0]
        cdef float** rows = <float**>&self.bag_rows[0, 0]
        cdef float** weights = <float**>&self.bag_rows[1, 0]
        cdef Py_ssize_t count = end - start - 1, width = self.width, position, k
        cdef float into_bag = 1.0 / count if self.cbow_mean else 1
        cdef float out_of_bag = 1 if self.cbow_mean else 1.0 / count
        cdef Py_ssize_t past_window = centre + self.window + 1
        for k in range(count):
            position = start + k + (start + k >= centre)
            rows[k] = self.slot(position)
            if self.position_rows is not None:
                weights[k] = <float*>self.position_rows.row(<int32_t>(position - past_window))
        if self.position_rows is None:
            self.simd.gather(bag, <void**>rows, self.repeated(into_bag, count), count, width)
        else:
            self.simd.weigh(bag, rows, weights, count, into_bag, &self.context, width)
        memset(change, 0, width * sizeof(float))
        self.train_outputs(centre, &bag, 1)
        if self.position_rows is None:
            self.simd.scatter(
                change, <void**>rows, self.repeated(out_of_bag, count), count, &self.context, width
            )
        else:
            self.simd.unweigh(
                change, rows, weights, count, POSITION_RATE, out_of_bag, &self.context, width
            )
            self.position_rows.count_update_of_all()

    cdef inline float* repeated(self, float factor, Py_ssize_t count) noexcept nogil:
        cdef Py_ssize_t k
        for k in range(count):
            self.bag_factors[k] = factor
        return &self.bag_factors[0]

    cdef void train_outputs(self, Py_ssize_t centre, float** inputs, int rows_in) noexcept nogil:
        """Train the inputs to predict the centre word, a tile of outputs at a time."""
        cdef int32_t rows[BAG_OUTPUTS]
        cdef float* labels = self.outputs.labels
        cdef int32_t word = self.words[centre]
        cdef int64_t k
        cdef int count = 0, most = TILE_OUTPUTS if self.skip_gram else BAG_OUTPUTS
        if self.hierarchical:
            for k in range(self.path_starts[word], self.path_starts[word + 1]):
                rows[count], labels[count] = self.path_nodes[k], 1 - self.path_codes[k]
                count += 1
                if count == most or k + 1 == self.path_starts[word + 1]:
                    self.train_tile(inputs, rows_in, self.tree_rows, rows, count)
                    count = 0
        if self.negative:
            rows[0], labels[0], count = word, 1, 1
            for k in range(self.negative):
                rows[count], labels[count] = self.draws.negatives[centre % POOL, k], 0
                count += rows[count] != word
                if count == most or (count and k + 1 == self.negative):
                    self.train_tile(inputs, rows_in, self.negative_rows, rows, count)
                    count = 0

    cdef void train_tile(
        self, float** inputs, int input_count, Table table, int32_t* rows, int count
    ) noexcept nogil:
        cdef float* tile = &self.tile[0]
        cdef float* change = &self.scratch[1, 0]
        cdef Outputs* outputs = &self.outputs
        cdef float alpha = self.alpha
        cdef int j
        outputs.count = count
        table.list_rows(rows, count, outputs.rows)
        for j in range(count, TILE_OUTPUTS if count <= TILE_OUTPUTS else BAG_OUTPUTS):
            outputs.rows[j] = self.zeros()
        for j in range(16):
            outputs.rates[j] = alpha if j < count else 0
        if self.skip_gram:
            memcpy(outputs.labels + TILE_PITCH, outputs.labels, TILE_PITCH * sizeof(float))
            memcpy(outputs.rates + TILE_PITCH, outputs.rates, TILE_PITCH * sizeof(float))
            table.simd.train_tile(inputs, input_count, outputs, tile, &self.context, self.width)
        else:
            table.simd.train_bag(inputs[0], change, outputs, tile, &self.context, self.width)
        table.count_updates(rows, count)
        if isnan(tile[0]):
            self.loss = tile[0]
        elif self.compute_loss:
            self.add_loss(tile, outputs.labels, input_count, count)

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
