"""The plugin in adapters/README.md, installed as its author would install it."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest

from scripts.environment import ROOT
from twcore.schema import Kind, TopicData
from twcore.testing import check_adapter

LIBRARY = """
import numpy as np
class Model:
    def __init__(self):
        self.words, self.weights = ["war", "tax"], np.array([[3.0, 1], [0, 2]])
        self.mixtures = np.array([[1.0, 0], [0.25, 0.75]])
"""
AUTHORS_TEST = """
import pickle, wordbags
from loom_wordbags import WordbagsAdapter
from twcore.testing import check_adapter
check_adapter(WordbagsAdapter(), wordbags.Model(), ["war war", "tax war"])
open("model.pkl", "wb").write(pickle.dumps(wordbags.Model()))
"""


def test_the_readmes_plugin_works_beside_a_broken_one(tmp_path):
    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    (tmp_path / "plugin").mkdir()
    readme = (ROOT / "adapters" / "README.md").read_text()
    for name, code in re.findall(r"`([\w.]+)`:\n\n```\w+\n(.*?)```", readme, re.DOTALL):
        (tmp_path / "plugin" / name).write_text(code)
    python("-m", "pip", "install", "--quiet", "--target", "site", "./plugin")
    broken = tmp_path / "site" / "broken-1.dist-info"
    broken.mkdir()
    (broken / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (broken / "entry_points.txt").write_text("[twcore.adapters]\nbroken = absent:Adapter\n")
    (tmp_path / "wordbags.py").write_text(LIBRARY)
    python("-c", AUTHORS_TEST)
    (tmp_path / "wordbags.py").unlink()

    listing = python("-m", "twcore", "adapters")
    assert re.search(r"wordbags +loom-wordbags wordbags: its Model", listing)
    assert "BROKEN: ModuleNotFoundError: No module named 'absent'" in listing
    python("-m", "twcore", "prepare", "model.pkl", "-o", "m.loom")
    assert '0,"war, tax",1.25,0.625,1,' in python("-m", "twcore", "table", "m.loom", "topics")


class Model:
    def __init__(self):
        self.weights = np.array([[3.0, 1], [1, 2]])

    def words(self):
        return ("war", "tax")


class Careless:
    def recognises(self, model):
        return True

    def read(self, model):
        model.weights += 1
        return TopicData.numbered(
            vocab=model.words(), topic_term=model.weights.copy(), term_kind=Kind.WEIGHTS
        )


def test_check_adapter_names_every_fault():
    with pytest.raises(AssertionError) as caught:
        check_adapter(Careless(), Model())
    for fault in ("claims None", "changed the model", "Reading twice", "pickled model raised"):
        assert fault in str(caught.value)
