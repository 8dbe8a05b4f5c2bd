"""`restore_spacing` beside Kiwi's `space`: python benchmarks/spacing.py DATA [--speed]."""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import click
from kiwipiepy import Kiwi
from workspace import data_argument, seconds

from gensim_hanja import restore_spacing
from gensim_hanja.evaluation.segmentation import score_segmentation
from gensim_hanja.text.columns import read_text_table
from gensim_hanja.text.reading import read_lines

TIMED_LINES = 1000
OUR_COMMAND = "from gensim_hanja.cli.space import space; space()"
KIWI_COMMAND = (
    "import sys, kiwipiepy; lines = open(sys.argv[1], encoding='utf-8').read().splitlines(); "
    "print(*kiwipiepy.Kiwi().space(lines), sep='\\n')"
)


def f1(gold: list[str], predicted: list[str]) -> float:
    return 100 * score_segmentation(map(str.split, gold), map(str.split, predicted)).f1


def without_spaces(lines: list[str], share: float = 1) -> list[str]:
    draw = random.Random(1).random
    return ["".join(c for c in line if c != " " or draw() >= share) for line in lines]


def test_sets(data: Path) -> dict[str, list[str]]:
    def column(name: str, column: str) -> list[str]:
        return read_text_table(data / name, column).texts

    return {
        "KLUE": list(read_lines(data / "segmentation/ko_klue_space.test.txt")),
        "chat": column("eval/faq.tsv", "question") + column("eval/faq.tsv", "query"),
        "Kaist": list(read_lines(data / "segmentation/ko_kaist_space.test.txt")),
        "KorSTS": column("eval/korsts_dev.tsv", "sentence1"),
    }


def accuracy(data: Path) -> None:
    kiwi = Kiwi()
    print("text\tspaces removed\tinput F1\trestore_spacing F1\tKiwi F1")
    for name, gold in test_sets(data).items():
        for share in (1, 0.3, 0):
            lines = without_spaces(gold, share)
            outputs = (lines, restore_spacing(lines), list(kiwi.space(lines)))
            figures = (f"{f1(gold, output):.2f}" for output in outputs)
            print(name, f"{share:.0%}", *figures, sep="\t", flush=True)


def compare(title: str, n_characters: int, *calls: Callable[[], object]) -> None:
    ours, theirs = (n_characters / seconds(call) for call in calls)
    print(f"{title}\t{ours:,.0f}\t{theirs:,.0f}\t{ours / theirs:.1f}x", flush=True)


def report_speed(path: Path) -> None:
    kiwi = Kiwi()
    lines = without_spaces(list(read_lines(path))[:TIMED_LINES])
    document, size, serial_kiwi = "".join(lines), sum(map(len, lines)), Kiwi(num_workers=1)
    print("characters a second\trestore_spacing\tKiwi\tratio")
    compare(
        "a call for each sentence",
        size,
        lambda: [restore_spacing(line) for line in lines],
        lambda: [kiwi.space(line) for line in lines],
    )
    compare(
        "a list, one thread",
        size,
        lambda: restore_spacing(lines, workers=1),
        lambda: list(serial_kiwi.space(lines)),
    )
    compare(
        "a list, all cores", size, lambda: restore_spacing(lines), lambda: list(kiwi.space(lines))
    )
    compare(
        "one long string", size, lambda: restore_spacing(document), lambda: kiwi.space(document)
    )
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "unspaced.txt")
        file.write_text("\n".join(lines), encoding="utf-8")

        def command(code: str) -> Callable[[], object]:
            arguments = [sys.executable, "-X", "utf8", "-c", code, file]
            return lambda: subprocess.run(arguments, check=True, capture_output=True)

        compare("a command, start-up included", size, command(OUR_COMMAND), command(KIWI_COMMAND))


@click.command()
@data_argument
@click.option("--speed", is_flag=True, help="Time the calls instead of scoring them.")
def main(data: Path, speed: bool) -> None:
    if speed:
        report_speed(data / "segmentation/ko_klue_space.test.txt")
    else:
        accuracy(data)


if __name__ == "__main__":
    main()
