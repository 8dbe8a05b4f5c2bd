"""Ready vectors, then a warm start on raw prose: python examples/train_and_query.py [CORPUS...]."""

from importlib.util import find_spec
from pathlib import Path

import click

from gensim_hanja import HanjaFastText, HanjaKeyedVectors, KoreanCorpus, pretrained


def konlpy_texts() -> list[Path]:
    """The constitution and ten bills. Finding the package does not start Java."""
    spec = find_spec("konlpy")
    if spec is None or spec.origin is None:
        raise click.UsageError('name a corpus, or get a small one with: pip install ".[konlpy]"')
    return sorted(Path(spec.origin).parent.glob("data/corpus/ko*/*.txt"))


def show(wv: HanjaKeyedVectors, word: str) -> None:
    print(f"{word}: {', '.join(f'{lemma} {cosine:.2f}' for lemma, cosine in wv.related(word, 6))}")


@click.command()
@click.argument("corpus", nargs=-1, type=click.Path(exists=True, dir_okay=False))
@click.option("--word", default="사회형")
def main(corpus: tuple[str, ...], word: str) -> None:
    ready = pretrained()
    print(f"The pretrained vectors know {len(ready):,} words:")
    for query in ("강아지", "지루했다", "學校", word):
        show(ready, query)

    model = HanjaFastText.from_pretrained(KoreanCorpus(corpus or konlpy_texts()))
    wv = model.wv
    print(f"\nA warm start on {model.corpus_total_words:,} tokens adds {len(wv) - len(ready):,}:")
    new = [key for key in wv.index_to_key if key not in ready.key_to_index and len(key) > 2]
    for query in (*new[:2], "대통령", "강아지"):
        show(wv, query)
    print(f"\nThe n-grams of {word}:")
    for level, ngrams in wv.subwords(word)._asdict().items():
        print(f"{level}: {' '.join(ngrams)}")


if __name__ == "__main__":
    main()
