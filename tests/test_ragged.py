from collections import Counter

import numpy as np
import pytest

from gensim_hanja._core.ragged import Ragged


@pytest.mark.parametrize("seed", range(10))
def test_select_and_counted_agree_with_lists(seed):
    generator = np.random.default_rng(seed)
    lists = [generator.choice([0, 3, 2**31 - 1], n).tolist() for n in generator.integers(0, 6, 8)]
    values = np.array([value for values in lists for value in values], np.int32)
    rows = generator.integers(0, len(lists), seed)
    chosen = Ragged.of_lengths(values, list(map(len, lists))).select(rows)
    assert [part.tolist() for part in chosen] == [lists[row] for row in rows]
    distinct, counts = chosen.counted()
    for row, values, times in zip(rows, distinct, Ragged(counts, distinct.starts), strict=True):
        assert dict(zip(values.tolist(), times.tolist(), strict=True)) == Counter(lists[row])
