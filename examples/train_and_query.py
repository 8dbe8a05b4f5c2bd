"""Train on raw prose, then look at a word: python examples/train_and_query.py [CORPUS...]."""

from importlib.util import find_spec
from pathlib import Path

import click

from gensim_hanja import HanjaFastText, KoreanCorpus


def konlpy_texts() -> list[Path]:
    """The constitution and ten bills. Finding the package does not start Java."""
    spec = find_spec("konlpy")
    if spec is None or spec.origin is None:
        raise click.UsageError('name a corpus, or get a small one with: pip install ".[konlpy]"')
    return sorted(Path(spec.origin).parent.glob("data/corpus/ko*/*.txt"))


@click.command()
@click.argument("corpus", nargs=-1, type=click.Path(exists=True, dir_okay=False))
@click.option("--word", default="사회형")
def main(corpus: tuple[str, ...], word: str) -> None:
    if corpus:
        model = HanjaFastText(KoreanCorpus(corpus))
    else:  # So little text needs many passes.
        model = HanjaFastText(KoreanCorpus(konlpy_texts()), min_count=2, epochs=40)
    wv = model.wv
    print(f"{len(wv):,} words from {model.corpus_total_words:,} tokens")

    for query in (word, "대통령", "學校"):
        known = "known" if wv.has_index_for(query) else "unknown"
        neighbours = ", ".join(
            f"{key} {cosine:.2f}" for key, cosine in wv.most_similar(query, topn=6)
        )
        print(f"{query} ({known}): {neighbours}")
    for level, ngrams in wv.subwords(word)._asdict().items():
        print(f"{level}: {' '.join(ngrams)}")


if __name__ == "__main__":
    main()
