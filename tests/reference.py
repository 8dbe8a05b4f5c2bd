"""The training arithmetic in plain NumPy, with one row for every n-gram."""

from collections import Counter
from itertools import batched

import numpy as np
from scipy.special import expit

from gensim_hanja.training.sampling import alias_table

MASK = 2**64 - 1


def random_numbers(state):
    """SplitMix64."""
    while True:
        value = state = (state + 0x9E3779B97F4A7C15) & MASK
        value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & MASK
        value = (value ^ value >> 27) * 0x94D049BB133111EB & MASK
        yield value ^ value >> 31


class Reference:
    def __init__(self, model, periods, shares, reuse):
        self.model, wv = model, model.wv
        self.own = wv.vectors_vocab.astype(float)
        self.outputs = {
            n: getattr(model, n).astype(float) for n in ("syn1", "syn1neg") if hasattr(model, n)
        }
        self.positions = np.ones((2 * model.window + 1, model.vector_size))
        self.rows, self.locks, self.shares, self.ngrams = {}, {}, {}, []
        for word, rows in zip(wv.index_to_key, wv.buckets_word, strict=True):
            named = [
                (level, text) for level, texts in enumerate(wv.subwords(word)) for text in texts
            ]
            self.ngrams.append(Counter(named))
            for ngram, row in zip(named, rows, strict=True):
                self.rows[ngram] = wv.vectors_ngrams[row].astype(float)
                self.shares[ngram] = shares[row]
                self.locks[ngram] = wv.vectors_ngrams_lockf[row % len(wv.vectors_ngrams_lockf)]
        self.sharers = Counter(ngram for ngrams in self.ngrams for ngram in ngrams)
        self.periods, self.reuse, self.cache, self.loss = periods, reuse, {}, 0.0
        self.uses = Counter()
        for word in np.flatnonzero(periods > 1):
            self.refresh(word)

    def weights(self, word):
        weights = {
            g: self.model.wv.store.table.weights[g[0]] * n for g, n in self.ngrams[word].items()
        }
        divisor = 1 + sum(weights.values())
        return 1 / divisor, {ngram: weight / divisor for ngram, weight in weights.items()}

    def compose(self, word):
        own, weights = self.weights(word)
        return own * self.own[word] + sum(weight * self.rows[g] for g, weight in weights.items())

    def distribute(self, word, change):
        own, weights = self.weights(word)
        steps = {g: n * min(1, (20 / self.sharers[g]) ** 0.5) for g, n in self.ngrams[word].items()}
        change = change / max(1, own + sum(weights[g] * steps[g] for g in steps))
        locks = self.model.wv.vectors_vocab_lockf
        self.own[word] += change * locks[word % len(locks)]
        for ngram, step in steps.items():
            share = self.shares[ngram] if self.periods[word] > 1 else 1
            self.rows[ngram] += change * step * self.locks[ngram] * share

    def refresh(self, word):
        vector = self.compose(word)
        self.cache[word] = {"vector": vector, "base": vector.copy()}

    def enter(self, word):
        if self.periods[word] == 1:
            return self.compose(word)
        self.uses[word] += 1
        if self.uses[word] % self.periods[word] == 0:
            self.settle(word)
            self.refresh(word)
        return self.cache[word]["vector"].copy()

    def leave(self, word, change):
        if self.periods[word] == 1:
            self.distribute(word, change)
        else:
            self.cache[word]["vector"] += change

    def settle(self, word):
        if held := self.cache.pop(word, None):
            self.distribute(word, held["vector"] - held["base"])

    def targets(self, word, negatives):
        """For each output matrix, the rows to score and their labels."""
        if self.model.hs:
            nodes, codes = (self.model.wv.get_vecattr(word, name) for name in ("point", "code"))
            yield self.outputs["syn1"], list(zip(nodes.astype(int), 1 - codes, strict=True))
        if self.model.negative:
            others = [(other, 0) for other in negatives if other != word]
            yield self.outputs["syn1neg"], [(word, 1), *others]

    def steps(self, scores, labels, alpha):
        chances = expit(scores)
        self.loss -= np.log(np.where(labels, chances, 1 - chances)).sum()
        return (labels - chances) * alpha

    def predict(self, inputs, word, negatives, alpha):
        """Train `inputs` in place, against six outputs at a time."""
        for matrix, pairs in self.targets(word, negatives):
            for tile in batched(pairs, 6, strict=False):
                rows, labels = np.array(tile).T
                outputs = matrix[rows]
                steps = self.steps(inputs @ outputs.T, labels, alpha)
                np.add.at(matrix, rows, steps.T @ inputs)
                inputs += steps @ outputs

    def change_of(self, bag, word, negatives, alpha):
        """Twelve outputs are scored at a time, and then trained in turn."""
        change = np.zeros_like(bag)
        for matrix, pairs in self.targets(word, negatives):
            for tile in batched(pairs, 12, strict=False):
                rows, labels = np.array(tile).T
                for row, step in zip(
                    rows, self.steps(matrix[rows] @ bag, labels, alpha), strict=True
                ):
                    change += step * matrix[row]
                    matrix[row] += step * bag
        return change

    def train(self, sentences, first_alpha, last_alpha, seed):
        model, random = self.model, random_numbers(seed)
        keep, counts = model.wv.expandos["sample_int"], model.wv.expandos["count"]
        aliases = alias_table(counts**model.ns_exponent)

        def draw():
            lap = len(negatives) // 16
            drawn = list(negatives[-16]) if lap else [None] * model.negative
            for k in range(model.negative):
                if not lap or k % self.reuse == lap % self.reuse:
                    number = next(random)
                    column = (number >> 32) * len(aliases) >> 32
                    drawn[k] = column if number % 2**32 < aliases[column, 0] else aliases[column, 1]
            negatives.append(drawn)

        sentences = [[w for w in words if next(random) >> 32 <= keep[w]] for words in sentences]
        total, done, negatives = sum(map(len, sentences)), 0, []
        draw()
        draw()
        for words in sentences:
            ring, entered = np.zeros((2, len(words), model.vector_size))
            waiting = list(range(len(words)))
            for centre, word in enumerate(words):
                while waiting and waiting[0] <= centre + model.window:
                    at = waiting.pop(0)
                    ring[at] = entered[at] = self.enter(words[at])
                draw()
                alpha = first_alpha + (last_alpha - first_alpha) * done / total
                reach = (
                    1 + ((next(random) >> 32) * model.window >> 32)
                    if model.shrink_windows
                    else model.window
                )
                window = [at for at in range(len(words)) if 0 < abs(at - centre) <= reach]
                for start in range(0, len(window), 16) if model.sg else ():
                    inputs = ring[window[start : start + 16]]
                    self.predict(inputs, word, negatives[done], alpha)
                    ring[window[start : start + 16]] = inputs
                if window and not model.sg:
                    offsets = np.array(window) - centre + model.window
                    into_bag = 1 / len(window) if model.cbow_mean else 1
                    bag = into_bag * (ring[window] * self.positions[offsets]).sum(axis=0)
                    change = self.change_of(bag, word, negatives[done], alpha)
                    if model.positional:
                        self.positions[offsets] += 0.001 * change * ring[window]
                    out_of_bag = 1 if model.cbow_mean else 1 / len(window)
                    ring[window] += out_of_bag * change * self.positions[offsets]
                done += 1
                last = len(words) if centre + 1 == len(words) else centre + 1 - model.window
                for at in range(max(centre - model.window, 0), last):
                    self.leave(words[at], ring[at] - entered[at])
        for word in sorted(self.cache):
            self.settle(word)
        return total
