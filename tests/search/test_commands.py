import csv
import io
import json
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner
from tasks.toy_tasks import reviews

from gensim_hanja.cli import commands

FAQ = [
    ("번호", "질문", "답변"),
    ("007", "배송은 얼마나 걸리나요?", "이틀\n걸립니다"),
    ("008", "", ""),
    ("009", "환불은 어떻게 받나요?", "=1+1"),
    ("010", "배송은얼마나 걸리나요", "\x1b[2J이틀"),
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labelled = [("리뷰", "감성"), *zip(*reviews(120), strict=True)]
    for name, rows in (("faq.csv", FAQ), ("reviews.csv", labelled)):
        with Path(name).open("w", encoding="utf-8-sig", newline="") as stream:
            csv.writer(stream).writerows(rows)


def run(arguments, command=commands, fails=False, **options):
    result = CliRunner().invoke(command, arguments.split(), catch_exceptions=False, **options)
    assert bool(result.exit_code) == fails, result.output
    return result.output if fails else result.stdout


def table(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


def test_search_shows_whole_rows():
    shown = run("search faq.csv 택배 언제 와요 --column 질문 --save faq.index")
    lines = [line.split("\t") for line in shown.splitlines()]
    assert sorted(line[1:3] for line in lines[:2]) == [["1", "007"], ["4", "010"]]
    assert len(lines) == 3 and "\x1b" not in shown
    saved = [line.split("\t") for line in run("search faq.index 택배 언제 와요").splitlines()]
    assert saved == [[*line[:2], line[3]] for line in lines]
    names, row = table(run("search faq.csv 환불 --column 2 --topn 1 --format csv"))
    assert names == ["score", "row", *FAQ[0]] and row[1:] == ["3", *FAQ[3][:2], "'=1+1"]


def test_each_query_of_a_file_gets_a_row():
    command = "search faq.csv --column 질문 --queries - --topn 1 --format jsonl"
    found = map(json.loads, run(command, input="돈을 환불해 줘\n\n환불\n").splitlines())
    assert [(hit["query_row"], hit["row"]) for hit in found] == [(1, 3), (2, None), (3, 3)]


def test_the_queries_may_have_another_encoding():
    Path("asked.txt").write_text("환불\n", "cp949")
    shown = run("search faq.csv --column 질문 --queries asked.txt --query-encoding cp949")
    assert shown.split("\t")[3] == "3"


def test_duplicates():
    assert run("search faq.csv --column 질문 --duplicates").split("\t")[1:3] == ["1", "4"]


def test_classify_keeps_the_table():
    run("classify train reviews.csv -o model")
    names, *rows = table(run("classify predict model faq.csv --text-column 질문"))
    assert names == [*FAQ[0], "label", "probability"]
    assert [row[:2] for row in rows] == [list(row[:2]) for row in FAQ[1:]]
    assert rows[1][3:] == ["", ""] and 0 < float(rows[0][4]) <= 1
    texts, labels = reviews(5, seed=1)
    lines = run("classify predict model --format text", input="\n".join(["", *texts]))
    assert lines.splitlines() == ["", *map(str, labels)]
    assert json.loads(run("classify evaluate model reviews.csv --json"))["accuracy"] == 1
    assert "accuracy 1.000" in run("classify evaluate model reviews.csv")
    wrong = "classify evaluate model faq.csv --text-column 질문 --label-column 번호"
    assert "right column" in run(wrong, fails=True)
    assert "TextClassifier.load" in run("search model 배송", fails=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("search faq.csv", "Give one of"),
        ("search faq.csv 배송 --column 제목", "no column '제목'"),
        ("search faq.csv --column 질문 --save faq.csv", "faq.csv"),
        ("classify train reviews.csv -o reviews.csv", "reviews.csv"),
        ("classify predict faq.csv reviews.csv", "not a saved TextClassifier"),
    ],
)
def test_mistakes_are_named_and_lose_nothing(arguments, message):
    before = [path.read_bytes() for path in sorted(Path().iterdir())]
    assert message in run(arguments, fails=True)
    assert [path.read_bytes() for path in sorted(Path().iterdir())] == before


def test_the_faiss_example():
    Path("lines.txt").write_text("\n".join(row[1] for row in FAQ), "utf-8")
    main = runpy.run_path(Path(__file__).parents[2] / "examples/search_with_faiss.py")["main"]
    for _ in range(2):
        assert run("lines.txt 환불 --keep lines.faiss", main).split("\t")[1] == "4"
