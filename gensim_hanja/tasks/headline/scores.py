"""Score headlines against their references."""

from collections.abc import Sequence

from gensim_hanja._core.extras import require


def headline_scores(headlines: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """sacrebleu's corpus BLEU up to 1- to 4-grams and chrF, and the percentage that is distinct."""
    if not headlines or len(headlines) != len(references):
        raise ValueError(f"cannot score {len(headlines)} headlines by {len(references)} references")
    metrics = require("sacrebleu.metrics", "tasks")
    scorers = {f"bleu{n}": metrics.BLEU(max_ngram_order=n, force=True) for n in (1, 2, 3, 4)}
    scores = {
        name: scorer.corpus_score(headlines, [references]).score
        for name, scorer in (scorers | {"chrf": metrics.CHRF()}).items()
    }
    return scores | {"distinct": 100 * len(set(headlines)) / len(headlines)}
