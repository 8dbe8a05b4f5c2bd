import json
import re
from pathlib import Path

import numpy as np
import pytest
from corpora import SENTENCES, as_text
from gensim.models import KeyedVectors

ROOT = Path(__file__).parents[1]
MANUAL = (
    "search",
    "gensim",
    "model",
    "queries",
    "tagger",
    "spacing",
    "tokenizers",
    "lemmas",
    "pretrained",
)
GUIDES = sorted(path.name for path in ROOT.glob("docs/guides/*.md"))
AS_PASTED = ["README.md", "README.ko.md"]
AS_PASTED += [f"docs/{folder}/{name}" for folder in ("guides", "ko") for name in GUIDES]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def named_files():
    Path("prose.txt").write_text(as_text(SENTENCES), "utf-8")
    Path("pairs.csv").write_text("학교,학생,9\n학교,은행,1\n", "utf-8")
    Path("analogies.txt").write_text("학교 학교의 경제 경제의\n", "utf-8")
    Path("words.txt").write_text("사과 沙果\n", "cp949")
    for name in ("train", "dev", "test"):
        Path(f"{name}.txt").write_text("彼 は 日本 人 だ 。\n人 は 彼 だ 。\n" * 5, "utf-8")
    Path("raw.txt").write_text("彼は日本人だ。\n" * 20, "utf-8")


def run_examples(page, **names):
    """A line whose comment is a string or a list must give that value."""
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert examples
    shown = r"(?m)^(\S.*)  # ('[^']*'|\['[^']*'(?:, '[^']*')*\])$"
    exec(re.sub(shown, r"assert \1 == \2", "\n".join(examples)), names)


@pytest.mark.parametrize("page", AS_PASTED)
def test_the_examples_run_as_pasted(page):
    run_examples(page)


def test_the_notebook_runs_and_shows_what_it_prints(capsys):
    names = {}
    for cell in json.loads((ROOT / "examples/explore_reviews.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
            shown = "".join(line for output in cell["outputs"] for line in output["text"])
            assert capsys.readouterr().out == shown


@pytest.mark.parametrize("name", MANUAL)
def test_the_manuals_examples_run(name, named_files):
    run_examples(f"docs/{name}.md", sentences=SENTENCES)


def test_the_segmenters_examples_run(named_files):
    domain_vectors = KeyedVectors(1)
    domain_vectors.add_vectors(["彼", "は", "日本", "人", "だ", "。", "東京"], np.c_[:7])
    run_examples("docs/segmenter.md", lines=["彼だ。"], domain_vectors=domain_vectors)


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
