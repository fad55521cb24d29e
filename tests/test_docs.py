import re
import shutil

import pytest

import twcore
from scripts.environment import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def python_in(page):
    return "\n".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL))


def test_the_python_examples_run(tmp_path, monkeypatch):
    shutil.copy(ROOT / "tests" / "data" / "other_tools" / "corpus.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {}
    for page in ("python", "figures", "fitting"):
        exec(python_in(ROOT / "docs" / f"{page}.md"), names)
    exec(python_in(ROOT / "README.md"), names | {"texts": names["corpus"]["text"]})
    assert twcore.tables.topics(twcore.load("study.loom"))["name"][0] == "Government"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
