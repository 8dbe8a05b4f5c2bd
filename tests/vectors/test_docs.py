import re
from pathlib import Path

import pytest
from corpora import SENTENCES, as_text

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", "README.ko.md", "docs/gensim.md", "docs/model.md", "docs/queries.md"]


@pytest.mark.parametrize("page", PAGES)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("prose.txt").write_text(as_text(SENTENCES), "utf-8")
    Path("pairs.csv").write_text("학교,학생,9\n학교,은행,1\n", "utf-8")
    Path("analogies.txt").write_text("학교 학교의 경제 경제의\n", "utf-8")
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert examples
    exec("\n".join(examples), {"sentences": SENTENCES})


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
