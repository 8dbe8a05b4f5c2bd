"""The training arithmetic in plain NumPy, with one row for every n-gram."""

from collections import Counter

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
    def __init__(self, model, periods, late_shares, reuse):
        self.model, wv = model, model.wv
        self.own = wv.vectors_vocab.astype(float)
        self.outputs = {
            n: getattr(model, n).astype(float) for n in ("syn1", "syn1neg") if hasattr(model, n)
        }
        self.positions = np.ones((2 * model.window + 1, model.vector_size))
        self.rows, self.locks, self.late_shares, self.ngrams = {}, {}, {}, []
        for word, rows in zip(wv.index_to_key, wv.buckets_word, strict=True):
            named = [
                (level, text) for level, texts in enumerate(wv.subwords(word)) for text in texts
            ]
            self.ngrams.append(Counter(named))
            for ngram, row in zip(named, rows, strict=True):
                self.rows[ngram] = wv.vectors_ngrams[row].astype(float)
                self.late_shares[ngram] = late_shares[row]
                self.locks[ngram] = wv.vectors_ngrams_lockf[row % len(wv.vectors_ngrams_lockf)]
        self.sharers = Counter(ngram for ngrams in self.ngrams for ngram in ngrams)
        self.periods, self.reuse, self.cache, self.loss = periods, reuse, {}, 0.0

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
            late = self.late_shares[ngram] if self.periods[word] > 1 else 1
            self.rows[ngram] += change * step * self.locks[ngram] * late

    def enter(self, word):
        if self.periods[word] == 1:
            return self.compose(word)
        if word not in self.cache or not self.cache[word]["left"]:
            self.settle(word)
            vector = self.compose(word)
            self.cache[word] = {"vector": vector, "base": vector.copy(), "left": self.periods[word]}
        self.cache[word]["left"] -= 1
        return self.cache[word]["vector"].copy()

    def leave(self, word, change):
        if self.periods[word] == 1:
            self.distribute(word, change)
        else:
            self.cache[word]["vector"] += change

    def settle(self, word):
        if held := self.cache.pop(word, None):
            self.distribute(word, held["vector"] - held["base"])

    def predict(self, inputs, word, negatives, alpha):
        """Train `inputs` in place, against six outputs at a time."""
        targets = {}
        if self.model.hs:
            nodes, codes = (self.model.wv.get_vecattr(word, name) for name in ("point", "code"))
            targets["syn1"] = list(zip(nodes.astype(int), 1 - codes, strict=True))
        if self.model.negative:
            targets["syn1neg"] = [(word, 1)] + [(other, 0) for other in negatives if other != word]
        for name, pairs in targets.items():
            for start in range(0, len(pairs), 6):
                rows, labels = np.array(pairs[start : start + 6]).T
                outputs = self.outputs[name][rows]
                chances = expit(inputs @ outputs.T)
                self.loss -= np.log(np.where(labels, chances, 1 - chances)).sum()
                steps = (labels - chances) * alpha
                np.add.at(self.outputs[name], rows, steps.T @ inputs)
                inputs += steps @ outputs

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
                    bag = into_bag * (ring[window] * self.positions[offsets]).sum(axis=0)[None]
                    before = bag.copy()
                    self.predict(bag, word, negatives[done], alpha)
                    if model.positional:
                        self.positions[offsets] += 0.001 * (bag - before) * ring[window]
                    out_of_bag = 1 if model.cbow_mean else 1 / len(window)
                    ring[window] += out_of_bag * (bag - before) * self.positions[offsets]
                done += 1
                last = len(words) if centre + 1 == len(words) else centre + 1 - model.window
                for at in range(max(centre - model.window, 0), last):
                    self.leave(words[at], ring[at] - entered[at])
        for word in sorted(self.cache):
            self.settle(word)
        return total
