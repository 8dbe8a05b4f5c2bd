import numpy as np
import pytest
from gensim.models import Word2Vec

from gensim_hanja import HanjaFastText


@pytest.mark.parametrize("seed", range(12))
def test_the_tree_is_gensims_ties_included(seed):
    generator = np.random.default_rng(seed)
    counts = generator.zipf(1.2 + seed % 3, 1 + seed**2 * 3).clip(max=2**40).tolist()
    frequencies = {f"말{at}": count for at, count in enumerate(counts)}
    ours, stock = (
        cls(hs=1, negative=0, min_count=1, vector_size=4, sorted_vocab=0)
        for cls in (HanjaFastText, Word2Vec)
    )
    for model in (ours, stock):
        model.build_vocab_from_freq(frequencies)
    for word in frequencies:
        for name in ("code", "point"):
            assert list(ours.wv.get_vecattr(word, name)) == list(stock.wv.get_vecattr(word, name))
