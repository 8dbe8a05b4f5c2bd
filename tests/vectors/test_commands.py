import json
import lzma
import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from corpora import SENTENCES, TOPICS, as_text, topic_gap
from gensim.models import KeyedVectors

from gensim_hanja import HanjaFastText, HanjaKeyedVectors, checkpoints
from gensim_hanja.cli import commands
from gensim_hanja.plotting import plot_neighbours

ROOT = Path(__file__).parents[2]
TRAIN = "train prose.xz -o m --vector-size 20 --min-count 1 --epochs 4 --workers 1 --sample 0"
TRAIN += " --from-scratch"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, trained_once):
    monkeypatch.chdir(tmp_path)
    Path("prose.xz").write_bytes(lzma.compress(as_text(SENTENCES).replace("\n", "!\n").encode()))
    trained_once[True].save("ready")


def run(line, code=0):
    result = CliRunner().invoke(commands, line.split(), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def test_train_then_similar():
    result = run(TRAIN)
    assert result.stdout == ""
    assert "words/s" in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["m", "prose.xz", "ready"]
    lines = run("similar m 경제적인 --topn 3").stdout.splitlines()
    assert [line[:2] in TOPICS[1] for line in lines] == [True] * 3
    assert "neither 'zzz' nor any of its n-grams" in run("similar m zzz", 1).stderr


def test_a_stopped_run_resumes_to_the_same_model(monkeypatch):
    run(TRAIN.replace("-o m", "-o whole"))
    save = checkpoints._SaveEachEpoch.on_epoch_end

    def stop_after_two(self, model):
        save(self, model)
        if self.progress["done"] == 2:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(checkpoints._SaveEachEpoch, "on_epoch_end", stop_after_two)
        run(TRAIN, 1)
    assert "other window" in run(TRAIN + " --window 2", 1).stderr
    run(TRAIN)
    resumed, whole = HanjaFastText.load("m"), HanjaFastText.load("whole")
    np.testing.assert_allclose(resumed.wv.vectors, whole.wv.vectors, atol=1e-4)
    assert (resumed.epochs, resumed.alpha) == (whole.epochs, whole.alpha)
    assert not Path("m.checkpoint").exists()


@pytest.mark.parametrize(
    ("output", "message"),
    [("missing/m", "Cannot write there"), (".", "directory"), ("prose.xz", "would overwrite")],
)
def test_a_bad_output_path_is_found_before_training(output, message, monkeypatch):
    monkeypatch.delattr(HanjaFastText, "train")
    assert message in run(TRAIN.replace("-o m", f"-o {output}"), 1).stderr


def test_presets_user_words_and_encodings():
    Path("old.txt").write_text(as_text(SENTENCES), "cp949")
    Path("words.txt").write_text("사과\t沙果\n", "cp949")
    assert "old.txt, line 1" in run("train old.txt -o m", 1).stderr
    run("train old.txt -o m --encoding cp949 --preset cjhr --vector-size 8 --user-words words.txt")
    assert "沙果" in HanjaFastText.load("m").wv.subwords("사과").hanja


def test_explain_lists_the_three_levels():
    output = run("explain ready 학교형 학생").stdout
    assert [line.split("\t")[0] for line in output.splitlines()[2:] if line[0] != "\t"] == [
        "char",
        "jamo",
        "hanja",
    ]
    assert "\t學校\n" in output
    assert "unseen\t교형" in output


def test_evaluate_compares_models_of_any_kind():
    Path("pairs.csv").write_text("학교,학생,9\n학교,은행,1\n사랑,마음,8\n", "utf-8")
    Path("questions.txt").write_text(": syn1\n학교 학교의 경제 경제의\n", "utf-8")
    for kind in ("word2vec", "word2vec-binary", "keyedvectors", "vectors", "compressed"):
        run(f"export ready -o {kind} --format {kind}")
    assert topic_gap(KeyedVectors.load("keyedvectors")) == pytest.approx(
        topic_gap(HanjaKeyedVectors.load("vectors"))
    )
    line = "evaluate ready word2vec word2vec-binary keyedvectors compressed"
    line += " --similarity pairs.csv --analogy questions.txt"
    reports = json.loads(run(line + " --json").stdout)
    expected = reports["ready"]["similarity"]["pearson"]
    assert [report["similarity"]["pearson"] for report in reports.values()] == pytest.approx(
        [expected] * 5, abs=0.02
    )
    assert f"{expected:.3f}" in run(line).stdout


def test_export_refuses_what_would_lose_data():
    assert "jamo or Hanja" in run("export ready -o out --format facebook", 1).stderr
    assert "would overwrite" in run("export ready -o ready", 1).stderr


@pytest.mark.filterwarnings("error:Glyph")
def test_plot_draws_every_glyph_and_keeps_text_as_text(trained_once):
    run("plot ready 학교 -o out.png")
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")
    figure = plot_neighbours(trained_once[True].wv, "학교$\\frac$", 30)
    figure.savefig("out.svg")
    assert {"學校", "學"} <= {text.get_text() for text in figure.legends[0].get_texts()}


def test_output_is_the_same_under_an_ascii_locale():
    command = [
        sys.executable,
        "-c",
        "from gensim_hanja.cli import main; main()",
        "similar",
        "ready",
        "학교",
    ]
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = subprocess.run(command, env=os.environ | ascii_only, capture_output=True, check=True)
    assert result.stdout.decode() == run("similar ready 학교").stdout


def test_importing_loads_no_heavy_extra():
    code = (
        "import sys, gensim_hanja.cli; assert 'numpy' not in sys.modules;"
        "from gensim_hanja import *; assert not {'torch', 'jpype', 'matplotlib'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def run_example(name, *arguments):
    main = runpy.run_path(str(ROOT / "examples" / name))["main"]
    return CliRunner().invoke(main, arguments, catch_exceptions=False).stdout


def test_the_demo_runs_on_konlpys_text():
    output = run_example("train_and_query.py")
    assert "강아지: " in output and "고양이" in output
    assert "hanja: <社" in output


def test_the_senses_example():
    Path("t.txt").write_text(
        "그는 보험 사기 혐의로 구속되었다.\n승리로 병사들의 사기 진작과 군대의 사기 저하\n" * 20,
        "utf-8",
    )
    assert [line[:6] for line in run_example("homograph_senses.py", "t.txt").splitlines()] == [
        "사기(士氣)",
        "사기(詐欺)",
    ]


def test_a_run_does_not_resume_on_changed_inputs(monkeypatch):
    def stop(self, model):
        self.checkpoint.save(object=model, progress=self.progress | {"done": 1})
        raise KeyboardInterrupt

    monkeypatch.setattr(checkpoints._SaveEachEpoch, "on_epoch_end", stop)
    line = TRAIN.replace("prose.xz", "prose.txt") + " --user-words words.txt"
    text = as_text(SENTENCES)
    for name, content, message in [
        ("words.txt", "사과 沙果\n", None),
        ("prose.txt", text, "Aborted"),
        ("prose.txt", text.replace("학교", "학원"), "other corpus"),
        ("prose.txt", text, "Aborted"),
        ("words.txt", "사과 謝過\n", "other user words"),
    ]:
        Path(name).write_text(content, "utf-8")
        assert message is None or message in run(line, 1).stderr


def test_a_url_as_the_output_is_refused_at_once(monkeypatch):
    monkeypatch.delattr(HanjaFastText, "build_vocab")
    assert "must be a local file" in run(TRAIN.replace("-o m", "-o s3://bucket/m"), 1).stderr


def test_phrases_stay_whole_and_forms_are_listed_on_request():
    Path("phrases.txt").write_text(as_text(SENTENCES).replace("학생", "뉴_욕"), "utf-8")
    run("train phrases.txt -o m --tokenizer whitespace --from-scratch")
    assert "뉴_욕" in HanjaFastText.load("m").wv.key_to_index
    assert "학교의\t" in run("similar ready 학교 --forms --topn 40").stdout
    assert "학교의\t" not in run("similar ready 학교 --topn 40").stdout


def test_stop_words_are_left_out():
    Path("stop.txt").write_text("학교\n", "utf-8")
    run(TRAIN + " --stopwords stop.txt")
    assert {"학교", "학생"} & HanjaFastText.load("m").wv.key_to_index.keys() == {"학생"}


def test_exports_for_the_projector_and_of_keys_with_spaces():
    run("export ready -o folder --format projector")
    model = HanjaFastText.load("ready")
    assert len(Path("folder/vectors.tsv").read_text("utf-8").splitlines()) == len(model.wv)
    model.wv["뉴 욕"] = np.ones(20)
    model.save("spaced")
    assert "--replace-spaces" in run("export spaced -o out", 1).stderr
    run("export spaced -o out --replace-spaces _")
    assert "뉴_욕" in KeyedVectors.load_word2vec_format("out")
