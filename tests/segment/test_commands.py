import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from segment.toy_language import TINY, sentences

from gensim_hanja.cli.segment import segment
from gensim_hanja.cli.space import space
from gensim_hanja.segment import Segmenter


def invoke(command, *arguments, stdin=None):
    result = CliRunner().invoke(command, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_train_run_score(tmp_path):
    corpus, model = tmp_path / "corpus.txt", tmp_path / "model"
    corpus.write_text("\n".join(map(" ".join, sentences(200, 1))), encoding="utf-16")
    sizes = [f"--{name.replace('_', '-')}={value}" for name, value in TINY.items()]
    common = ["--encoding", "utf-16"]
    trained = invoke(segment, "train", corpus, "-o", model, "--no-scripts", *sizes, *common)
    assert "WCON, epoch 4/4" in trained.stderr and not trained.stdout
    settings = Segmenter.load(model).settings
    assert (settings.scripts, settings.bigrams, settings.hidden_size) == (False, True, 16)
    assert (
        invoke(segment, "run", model, stdin="学生は本を読む。\n\n").stdout
        == "学生 は 本 を 読む 。\n\n"
    )
    printed = invoke(segment, "score", model, corpus, *common).stdout
    scores = dict(line.split("\t") for line in printed.splitlines())
    assert float(scores["f1"]) > 95 and scores["oov_recall"] == "-"


@pytest.mark.parametrize("option", ["", "--dev", "--unlabeled"])
def test_train_replaces_no_input(option, tmp_path):
    corpus, other = tmp_path / "corpus.txt", tmp_path / "other.txt"
    for path in (corpus, other):
        path.write_text("本 を 読む\n", encoding="utf-8")
    rest = [option, other, "-o", other] if option else ["-o", corpus]
    with pytest.raises(ValueError, match="would overwrite"):
        invoke(segment, "train", corpus, *rest)


def test_train_checks_the_output_first(tmp_path):
    (tmp_path / "empty.txt").touch()
    with pytest.raises(OSError, match="Cannot write there"):
        invoke(segment, "train", tmp_path / "empty.txt", "-o", tmp_path / "absent" / "model")


def test_attention_picture(tmp_path):
    Segmenter.train([["ab", "c"]], **{**TINY, "epochs": 1}).save(tmp_path / "model")
    invoke(segment, "attention", tmp_path / "model", "abc", "-o", tmp_path / "map.png")
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_space_options(tmp_path):
    (tmp_path / "names.txt").write_text("별빛누리통장\n\n", encoding="cp949")
    (tmp_path / "text.txt").write_text(
        "별빛 누리통장을만 들었다\n\n오늘은날씨가좋다", encoding="cp949"
    )
    arguments = [
        "--redo-spaces",
        "--protected-file",
        tmp_path / "names.txt",
        "--protected",
        "오늘은날씨",
    ]
    printed = invoke(space, tmp_path / "text.txt", "--encoding", "cp949", *arguments).stdout
    assert printed == "별빛누리통장을 만들었다\n\n오늘은날씨가 좋다\n"


@pytest.mark.parametrize(
    ("options", "spaced"),
    [([], "오늘은 날씨가 좋다."), (["--protected", "오늘은날씨".encode()], "오늘은날씨가 좋다.")],
)
def test_space_needs_no_torch_gensim_or_utf8_locale(options, spaced):
    code = (
        "import sys; sys.modules.update(torch=None, gensim=None, jpype=None); "
        "from gensim_hanja.cli import main; main()"
    )
    result = subprocess.run(
        [sys.executable, "-c", code, "space", *options],
        input="오늘은날씨가좋다.\n".encode(),
        env={**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"},
        capture_output=True,
    )
    assert result.stdout.decode().splitlines() == [spaced], result.stderr


def test_segmenter_without_torch_says_what_to_install():
    code = "import sys; sys.modules['torch'] = None; from gensim_hanja.segment import Segmenter"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install ".[torch]"' in result.stderr


def test_example_goes_from_unspaced_text_to_vectors():
    script = Path(__file__).parents[2] / "examples" / "unspaced_to_vectors.py"
    output = subprocess.check_output([sys.executable, "-X", "utf8", script], encoding="utf-8")
    first, *neighbours = output.splitlines()
    assert first == "first sentence: 학생이 어제 학교에서 책을 읽었다"
    assert len(neighbours) == 5
