import re
import shlex
import shutil
from pathlib import Path

import pytest

import twcore
from scripts.environment import ROOT
from twcore import cli
from twcore.examples import EXAMPLE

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


def test_the_commands_run(tmp_path, monkeypatch, sample):
    monkeypatch.chdir(tmp_path)
    Path("reports").mkdir()
    for number in range(12):
        Path(f"reports/{number}.txt").write_text(" ".join(sample["text"][number::24]))
    shutil.copy(EXAMPLE, "study.loom")
    text = "\n".join(page.read_text() for page in PAGES)
    blocks = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    lines = re.findall(r"^topicloom (.*)", blocks, re.MULTILINE)
    lines += re.findall(r"`topicloom ((?:report|deploy) study[^`]*)`", text)
    assert {line.split()[0] for line in lines} == {"table", "figure", "fit", "report", "deploy"}
    for line in lines:
        assert cli.main(shlex.split(line) + ["--no-maps"] * line.startswith("fit")) == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
