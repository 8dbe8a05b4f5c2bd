"""Score and time `lemmatize` beside Kiwi: python benchmarks/lemmas.py DATA [TREEBANK.conllu...]."""

import time
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby, islice
from pathlib import Path

import click
from kiwipiepy import Kiwi
from workspace import data_argument, print_table

from gensim_hanja import lemmatize
from gensim_hanja.hanja.lemmas import text_reader
from gensim_hanja.text.reading import read_lines
from gensim_hanja.tokenizers.kiwi import kiwi_morphemes
from gensim_hanja.tokenizers.morphemes import Morpheme, joined_lemmas

type Sentence = tuple[list[str], list[str]]  # Words, and their lemmas.


def table_sentences(path: Path) -> Iterator[Sentence]:
    for line in islice(read_lines(path), 1, None):
        words, lemmas = line.split("\t")
        yield words.split(), lemmas.split()


def treebank_sentences(path: Path) -> Iterator[Sentence]:
    """A treebank with Sejong tags. Words with Hanja, and particles on their own, are left out."""
    rows = (line.split("\t") for line in read_lines(path) if not line.startswith("#"))
    for is_sentence, tokens in groupby(rows, lambda row: len(row) > 1):
        pairs = []
        for _, word, forms, _, tags, *_ in tokens if is_sentence else ():
            tagged = zip(forms.split("+"), tags.split("+"), strict=False)
            morphemes = [Morpheme(form, tag, False) for form, tag in tagged]
            if is_plain(word) and not morphemes[0].is_tail:
                pairs.append((word, first_lemma(word, morphemes)))
        if pairs:
            yield [word for word, _ in pairs], [lemma for _, lemma in pairs]


def is_plain(word: str) -> bool:
    return all("가" <= c <= "힣" or (c.isascii() and c.isalnum()) for c in word)


def first_lemma(word: str, morphemes: list[Morpheme]) -> str:
    return next(joined_lemmas(morphemes), (word,))[0]


def kiwi_lemmas(kiwi: Kiwi, words: list[str]) -> list[str]:
    """One a word."""
    by_word: list[list[tuple[str, str, int, int]]] = [[] for _ in words]
    ends = list(accumulate(len(word) + 1 for word in words))
    for token in kiwi.tokenize(" ".join(words)):
        by_word[bisect_right(ends, token.start)].append(
            (token.form, token.tag, token.start, token.len)
        )
    return [first_lemma(w, [*kiwi_morphemes(t)]) for w, t in zip(words, by_word, strict=True)]


def share_right(found: list[list[str]], wanted: list[list[str]]) -> float:
    """A sentence with the wrong number of lemmas is all wrong."""
    pairs = [pair for pair in zip(found, wanted, strict=True) if len(pair[0]) == len(pair[1])]
    right = sum(a == b for pair in pairs for a, b in zip(*pair, strict=True))
    return right / sum(map(len, wanted))


def report_accuracy(kiwi: Kiwi, data: Path, split: str, treebanks: tuple[Path, ...]) -> None:
    sets = {f"lemmas_{split}": list(table_sentences(data / f"eval/lemmas_{split}.tsv"))}
    sets |= {path.stem: list(treebank_sentences(path)) for path in treebanks}
    unlabelled = {
        "news and reviews (KLUE)": read_lines(data / "segmentation/ko_klue_space.test.txt"),
        "chat": (row.split("\t")[0] for row in islice(read_lines(data / "eval/faq.tsv"), 1, None)),
        "film reviews": islice(reviews(data, "test"), 2000),
    }
    for name, texts in unlabelled.items() if split == "test" else ():
        plain = (
            [w for w in (w.strip(".,!?") for w in t.split()) if w and is_plain(w)] for t in texts
        )
        sets[name] = [(words, []) for words in plain if words]
    rows = []
    for name, sentences in sets.items():
        words, gold = map(list, zip(*sentences, strict=True))
        ours, theirs = lemmatize(map(" ".join, words)), [kiwi_lemmas(kiwi, w) for w in words]
        scores = [share_right(found, gold) if gold[0] else None for found in (ours, theirs)]
        rows.append([name, sum(map(len, words)), *scores, share_right(ours, theirs)])
    print_table(rows, ["", "words", "ours", "Kiwi", "ours agrees with Kiwi"])


def reviews(data: Path, split: str) -> Iterator[str]:
    rows = islice(read_lines(data / f"nsmc/ratings_{split}.txt.xz"), 1, None)
    return (row.split("\t")[1] for row in rows)


def report_speed(kiwi: Kiwi, data: Path) -> None:
    """Each run starts with no word remembered. Kiwi only analyses, and joins no lemmas."""
    corpora = {
        "formal sentences": [" ".join(w) for w, _ in table_sentences(data / "eval/lemmas_dev.tsv")],
        "reviews": list(islice(reviews(data, "test"), 20_000)),
        "Wikipedia": list(islice(read_lines(data / "wiki/kowiki-01.txt.xz"), 4000)),
    }
    lemmatize("準備")
    rows = []
    for name, texts in corpora.items():
        text_reader.cache_clear()
        seconds = []
        for analyse in (lemmatize, lambda texts: list(kiwi.tokenize(texts))):
            wall, cpu = time.perf_counter(), time.process_time()
            analyse(texts)
            seconds.append((time.perf_counter() - wall, time.process_time() - cpu))
        words, (ours, theirs) = sum(len(text.split()) for text in texts), seconds
        speeds = [round(words / wall) for wall, _ in seconds]
        rows.append([name, words, *speeds, theirs[0] / ours[0], theirs[1] / ours[1]])
    print_table(rows, ["", "words", "ours a second", "Kiwi a second", "ratio", "by CPU time"])


@click.command()
@data_argument
@click.argument("treebanks", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--split", default="test", type=click.Choice(["dev", "test"]))
@click.option("--only", type=click.Choice(["accuracy", "speed"]))
def main(data: Path, treebanks: tuple[Path, ...], split: str, only: str | None) -> None:
    kiwi = Kiwi(load_multi_dict=False)  # Its names of several words have no lemma for each.
    kiwi.tokenize("준비")
    if only != "speed":
        report_accuracy(kiwi, data, split, treebanks)
    if only != "accuracy":
        report_speed(kiwi, data)


if __name__ == "__main__":
    main()
