"""Under a cap on memory, each limit of the commands refuses with its own message."""

import gzip
import os
import resource
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import twcore
from tests.odd_models import toy
from twcore import TopicloomError
from twcore.storage.file_sets import MAX_FILES
from twcore.ui.uploads.limits import FitLimits

CAP = 2**30
EACH = "import sys; from twcore import cli\nfor line in sys.argv[1:]: cli.main(line.split())"


def write_files(folder):
    twcore.save(toy(), folder / "toy.loom")
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "text"
    book.save(folder / "far.xlsx")
    with (folder / "vast.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**5)}
        np.lib.format.write_array_header_1_0(file, header)
    (folder / "bomb.gz").write_bytes(gzip.compress(b"\x80" * 2**25, 1) * 40)
    with zipfile.ZipFile(folder / "many.zip", "w") as archive:
        for number in range(MAX_FILES + 1):
            archive.writestr(zipfile.ZipInfo(str(number)), b"")
    with zipfile.ZipFile(folder / "vast.zip", "w") as archive:
        archive.writestr("m.pkl", b"")
        archive.filelist[0].file_size = 2**33
    tidy = pd.DataFrame({"topic": range(30_000), "term": range(30_000), "beta": 1.0})
    tidy.to_csv(folder / "tidy.csv", index=False)
    (folder / "wide.csv").write_text("text\n" + "aa bb cc dd\n" * 20)


REFUSALS = {
    "prepare toy.loom --corpus far.xlsx -o a.loom": "Cell limit exceeded",
    "prepare toy.loom --embeddings vast.npy -o a.loom": "vast.npy is not a readable array",
    "prepare bomb.gz -o a.loom": "more memory than there is",
    "prepare toy.loom --corpus many.zip -o a.loom": "more than 200,000 files",
    "prepare vast.zip -o a.loom": "unpacks to more than 4,096 MB",
    "prepare tidy.csv -o a.loom": "would take more than 4,096 MB",
    "fit wide.csv --topics 100000000 -o a.loom": "topics",
    "table toy.loom timeline --bins 100000000": "bins, not 100,000,000",
    "figure toy.loom topic-map --width 99999 -o a.png": "100 to 5,000 pixels",
}


def test_each_limit_refuses_within_a_gigabyte(tmp_path):
    write_files(tmp_path)
    done = subprocess.run(
        [sys.executable, "-c", EACH, *REFUSALS],
        cwd=tmp_path,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)),
        capture_output=True,
        text=True,
    )
    said = [line for line in done.stderr.splitlines() if line.startswith("topicloom:")]
    assert done.returncode == 0, done.stderr
    for message, line in zip(REFUSALS.values(), said, strict=True):
        assert message in line


@pytest.mark.parametrize(
    ("texts", "topics", "models", "message"),
    [
        (["a"] * 50_001, [5], 1, "50,000 documents"),
        (["a" * 10**6] * 31, [5], 1, "30,000,000 characters"),
        (["a"], [5, 201], 2, "200 topics"),
        (["a"], [5], 7, "6 models"),
    ],
    ids=["documents", "characters", "topics", "models"],
)
def test_a_public_server_refuses_a_fit_past_its_limits(texts, topics, models, message):
    with pytest.raises(TopicloomError, match=message):
        FitLimits().check(pd.Series(texts, dtype="str"), topics, models)
