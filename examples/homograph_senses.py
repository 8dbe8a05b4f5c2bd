"""Annotate, train, and show a homograph's senses: python examples/homograph_senses.py CORPUS..."""

import click

from gensim_hanja import HanjaFastText, HanjaTagger, KoreanCorpus
from gensim_hanja.text.corpus import split_prose


@click.command()
@click.argument("corpus", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False))
@click.option("--word", default="사기")
def main(corpus: tuple[str, ...], word: str) -> None:
    tagger = HanjaTagger()
    annotated = KoreanCorpus(corpus, tokenizer=lambda line: split_prose(tagger.annotate(line)))
    wv = HanjaFastText(annotated).wv

    if not wv.senses(word):
        print(f"{word} does not occur five times in each of two readings")
    for sense in wv.senses(word):
        others = [key for key, _ in wv.most_similar(sense, topn=50) if not key.startswith(word)]
        print(f"{sense}: {' '.join(others[:6])}")


if __name__ == "__main__":
    main()
