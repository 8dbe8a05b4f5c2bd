import csv
import json
import re
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner
from tasks.toy_tasks import releases, reviews

from gensim_hanja.cli import commands
from gensim_hanja.tasks import HeadlineGenerator, SentimentClassifier

ROOT = Path(__file__).parents[2]
QUICK = "--epochs 1 --hidden-size 8 --embedding-size 8"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Path("reviews.csv").open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream).writerows([("리뷰", "감성"), *zip(*reviews(120), strict=True)])
    records = [{"title": title, "body": body} for body, title in zip(*releases(30), strict=True)]
    Path("news.jsonl").write_text("\n".join(map(json.dumps, records)))


def run(arguments, command=commands, fails=False, **options):
    result = CliRunner().invoke(command, arguments.split(), catch_exceptions=False, **options)
    assert bool(result.exit_code) == fails, result.output
    return result


def test_sentiment(wv):
    wv.save("ko.kv")
    trained = run(f"sentiment train reviews.csv -o model --vectors ko.kv {QUICK}")
    assert not trained.stdout and "120 examples" in trained.stderr and "epoch 1/1" in trained.stderr
    Path("ko.kv").unlink()
    assert SentimentClassifier.load("model").wv.index_to_key == wv.index_to_key
    assert run("sentiment predict model reviews.csv").stdout.split() == reviews(120)[1]
    assert run("sentiment predict model", input="최고\n \n최악").stdout == "좋음\n\n나쁨\n"
    record = json.loads(run("sentiment predict model --format jsonl", input="=최고").stdout)
    assert record["text"] == "=최고" and record["label"] == "좋음" and record["probability"] > 0.4
    table = run("sentiment predict model --format csv", input="=최고").stdout
    assert table.splitlines()[1] == f'"\'=최고","좋음",{record["probability"]}'


def test_headline():
    run(f"headline train news.jsonl -o model --dev news.jsonl --no-progress {QUICK}")
    expected = HeadlineGenerator.load("model").generate(releases(30)[0], beam_size=2)
    assert run("headline generate model news.jsonl --beam-size 2").stdout.splitlines() == expected
    refused = run("sentiment predict model", input="최고", fails=True)
    assert "HeadlineGenerator.load" in refused.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sentiment train reviews.csv -o missing/model", "Cannot write there"),
        ("headline train news.jsonl -o model --checkpoint missing/state", "Cannot write there"),
        ("sentiment train reviews.csv -o ./reviews.csv", "would overwrite"),
        ("sentiment train reviews.csv -o model --checkpoint model", "would overwrite"),
        ("sentiment train reviews.csv -o model --label-column 별점", "별점"),
        ("headline train reviews.csv -o model", "--body-column"),
        ("headline train news.jsonl -o model --epochs 0", "epochs must be"),
    ],
)
def test_mistakes_are_found_before_training(arguments, message):
    stderr = run(arguments, fails=True).stderr
    assert message in stderr and "loss" not in stderr and not Path("model").exists()


def example(name, arguments):
    return run(arguments, runpy.run_path(str(ROOT / "examples" / name))["main"]).stdout


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("sklearn_pipeline.py", ""),
        ("torch_embedding.py", ""),
        ("classify_reviews.py", "--epochs 1"),
    ],
)
def test_the_classifying_examples(name, arguments):
    assert float(example(name, f"reviews.csv {arguments}").split()[1]) > 0.7


def test_the_headline_example():
    lines = example("write_headlines.py", "news.jsonl --epochs 1").splitlines()
    assert len(lines) == 10 and lines[-1].endswith(releases(30)[1][-1])


def test_the_manuals_examples_run(wv):
    page = (ROOT / "docs/tasks.md").read_text("utf-8")
    (texts, labels), (bodies, titles) = reviews(16), releases(8)
    names = {"wv": wv, "texts": texts, "labels": labels, "bodies": bodies, "titles": titles}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert len(names["headlines"]) == len(bodies)
