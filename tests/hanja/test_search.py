"""The Viterbi search against brute force, on small random lexicons."""

import random

import numpy as np
import pytest

from gensim_hanja.hanja.lexicon import Entry, Lexicon, Limits, Roles, pack_entries
from gensim_hanja.hanja.reader import WordReader

HANJA = {"가": "家", "나": "羅", "다": "多"}
N_CLASSES, BOUNDARY, UNKNOWN_CLASS, UNKNOWN_COST = 4, 0, 1, 50


def random_entries(rng):
    entries = []
    for _ in range(rng.randint(1, 14)):
        surface = "".join(rng.choices(list(HANJA), k=rng.randint(1, 3)))
        reading = "".join(rng.choice([syllable, HANJA[syllable]]) for syllable in surface)
        entries.append(Entry(surface, reading, rng.randrange(N_CLASSES), rng.randrange(60)))
    return sorted(entries, key=lambda entry: (entry.surface, entry.word_class, entry.cost))


def make_reader(entries, transitions):
    arrays = pack_entries(entries, np.empty((0, 2), np.uint32))
    roles = Roles(BOUNDARY, BOUNDARY, 2, UNKNOWN_CLASS, 2, 2, 2)
    limits = Limits(unknown=UNKNOWN_COST, conversion=0, beam=255, user_word=0)
    return WordReader(
        Lexicon.from_arrays(
            arrays
            | {
                "transitions": transitions.astype(np.uint8),
                "forms": np.empty((0, 3), np.uint32),
                "roles": np.array(roles, np.uint8),
                "limits": np.array(limits, np.uint8),
            }
        )
    )


def every_path(text, entries, start=0):
    if start == len(text):
        yield []
    elif text[start] == " ":
        yield from every_path(text, entries, start + 1)
    else:
        steps = [
            (start, start + len(entry.surface), number)
            for number, entry in enumerate(entries)
            if text.startswith(entry.surface, start)
        ]
        if all(end > start + 1 for _, end, _ in steps):
            steps.append((start, start + 1, -1))
        for step in steps:
            yield from ([step, *rest] for rest in every_path(text, entries, step[1]))


def cost_of(path, entries, transitions):
    total, last_class, last_end = 0, BOUNDARY, None
    for start, end, number in path:
        word_class, cost = entries[number][2:] if number >= 0 else (UNKNOWN_CLASS, UNKNOWN_COST)
        total += transitions[int(start != last_end), last_class, word_class] + cost
        last_class, last_end = word_class, end
    return total + transitions[1, last_class, BOUNDARY]


@pytest.mark.parametrize("seed", range(40))
def test_the_path_is_the_cheapest_and_the_runs_spell_it(seed):
    rng = random.Random(seed)
    entries = random_entries(rng)
    transitions = np.random.default_rng(seed).integers(0, 60, (2, N_CLASSES, N_CLASSES))
    reader = make_reader(entries, transitions)
    for _ in range(15):
        text = "".join(rng.choices("가가나나다 x", k=rng.randint(0, 7)))
        paths = list(every_path(text, entries))
        found = [tuple(step) for step in reader.search.pieces(text, BOUNDARY).tolist()]
        assert found in paths
        cheapest = min(cost_of(path, entries, transitions) for path in paths)
        assert cost_of(found, entries, transitions) == cheapest

        readings = " ".join(entries[number].reading for _, _, number in found if number >= 0)
        blanked = "".join(c if c in HANJA.values() else " " for c in readings)
        assert reader.runs(text) == tuple(blanked.split())


def test_a_compound_divides_where_its_reading_does():
    reader = make_reader([Entry("가나다", "家 羅多", 2, 0)], np.zeros((2, N_CLASSES, N_CLASSES)))
    assert reader.runs("가나다") == ("家", "羅多")
