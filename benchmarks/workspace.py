"""What the vector benchmarks share: their corpora, and results that are computed only once."""

import json
import re
import timeit
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import click

from gensim_hanja._core.files import replacing
from gensim_hanja.text.corpus import split_prose
from gensim_hanja.text.reading import read_lines

data_argument = click.argument(
    "data", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
work_argument = click.argument("work", type=click.Path(file_okay=False, path_type=Path))


class Workspace:
    """`data` holds the public files; `work` receives corpora and finished results."""

    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work
        self.similarity = data / "eval/WS353_korean.csv"
        self.analogy = data / "eval/word_analogy_korean.txt"
        self.sentences = data / "eval/korsts_dev.tsv"
        self.wikipedia = sorted(data.glob("wiki/kowiki-*.txt.xz"))
        work.mkdir(parents=True, exist_ok=True)

    def result(self, name: str, compute: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        path = self.work / f"{name}.json"
        if not path.exists():
            click.echo(f"computing {name}", err=True)
            content = json.dumps(compute(*args, **kwargs), ensure_ascii=False)
            with replacing(path) as stream:
                stream.write(content.encode())
        return json.loads(path.read_bytes())

    def note_ratios(self, ratios: dict[str, float]) -> None:
        """Keep the latest speed ratios for the picture."""
        path = self.work / "ratios.json"
        path.write_text(json.dumps(self.result("ratios", dict) | ratios))

    def file(self, name: str, make_lines: Callable[[], Iterable[str]]) -> Path:
        path = self.work / name
        if not path.exists():
            with replacing(path) as stream:
                stream.writelines(f"{line}\n".encode() for line in make_lines())
        return path

    def corpus(self, every: int = 1, annotated: bool = False) -> Path:
        """The benchmark corpus, or one in `every` of its blocks of 100 paragraphs."""
        name = f"corpus-{every}{'-annotated' * annotated}.txt"
        if every > 1:
            whole = self.corpus(1, annotated)
            lines = enumerate(read_lines(whole))
            return self.file(name, lambda: (line for at, line in lines if at // 100 % every == 0))
        if annotated:
            from gensim_hanja import HanjaTagger

            return self.file(name, lambda: map(HanjaTagger().annotate, read_lines(self.corpus())))
        return self.file(name, self._paragraphs)

    def other_corpora(self) -> dict[str, Path]:
        """Text of other kinds and sizes, to which nothing was tuned, with one sentence a line."""

        def tokenised(texts: Iterable[str]) -> Iterator[str]:
            return filter(None, (" ".join(split_prose(text)) for text in texts))

        treebank = self.data / "segmentation/ko_kaist_morph.train.txt.xz"
        rows = islice(read_lines(self.data / "nsmc/ratings_train.txt.xz"), 1, None)
        releases = map(json.loads, read_lines(self.data / "headlines/govpress.jsonl.xz"))
        reviews = self.file("reviews.txt", lambda: tokenised(row.split("\t")[1] for row in rows))
        press = self.file("press.txt", lambda: tokenised(row["body"] for row in releases))
        return {
            "20 reviews": self.file("reviews-20.txt", lambda: islice(read_lines(reviews), 20)),
            "morphemes": self.file("kaist.txt", lambda: read_lines(treebank)),
            "reviews": reviews,
            "press, a tenth": self.file("press-10.txt", lambda: list(read_lines(press))[::10]),
            "press": press,
        }

    def held_out_analogies(self) -> dict[str, list[Any]]:
        """The questions made only of word pairs that played no part in choosing the defaults."""
        from gensim_hanja.evaluation.datasets import read_analogies

        def is_held_out(*pair: str) -> bool:
            return zlib.crc32(" ".join(pair).encode()) % 2 == 1

        return {
            name: [q for q in questions if is_held_out(*q[:2]) and is_held_out(*q[2:])]
            for name, questions in read_analogies(self.analogy).items()
        }

    def _paragraphs(self) -> Iterator[str]:
        """Without brackets or punctuation, and with each number as 0."""
        for path in self.wikipedia:
            for line in read_lines(path):
                cleaned = re.sub("[0-9]+", "0", re.sub(r"\([^()]*\)", "", line))
                if len(words := re.findall("[0A-Za-z가-힣]+", cleaned)) >= 3:
                    yield " ".join(words)


def print_table(rows: list[list[Any]], headers: list[str]) -> None:
    from tabulate import tabulate

    click.echo(tabulate(rows, headers, tablefmt="github", floatfmt=".3f") + "\n")


def seconds(action: Callable[[], object], repeats: int = 3) -> float:
    """The best of some runs."""
    return min(timeit.repeat(action, "import gc; gc.enable()", number=1, repeat=repeats))


def command_of(parts: dict[str, Callable[[Workspace], None]]) -> click.Command:
    """A command that runs the parts named, or all."""

    @click.command()
    @data_argument
    @work_argument
    @click.argument("chosen", nargs=-1, type=click.Choice(list(parts)))
    def main(data: Path, work: Path, chosen: tuple[str, ...]) -> None:
        for name in chosen or parts:
            click.echo(f"## {name}\n")
            parts[name](Workspace(data, work))

    return main
