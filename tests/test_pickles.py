"""The reader returns what was pickled, and runs nothing."""

import collections
import contextlib
import datetime
import gzip
import io
import pickle

import joblib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from tests.canary import Canary
from twcore.errors import UnreadableFileError
from twcore.storage import pickles, records

VALUES = {
    "matrix": np.arange(6.0).reshape(2, 3),
    "fortran": np.asfortranarray(np.arange(6, dtype=">i4").reshape(2, 3)),
    "permuted": np.arange(24).reshape(2, 3, 4).transpose(1, 0, 2),
    "objects": np.array([["a", None], [1, "é"]], dtype=object).T,
    "words": np.array(["tax", "war"]),
    "dates": np.array(["1790-01-08"], dtype="datetime64[D]"),
    "empty": np.zeros((0, 3)),
    "scalars": [np.float32(1.5), np.int64(3), np.str_("x"), np.str_(""), np.bool_(True)],
    "plain": [{(1, "a"): {2}}, frozenset("a"), b"\xff", b"", datetime.datetime(1790, 1, 8, 9, 30)],
    "dicts": [
        collections.Counter("aab"),
        collections.OrderedDict(a=1),
        collections.defaultdict(int, a=1),
    ],
}


def by_joblib(value, compress=0):
    file = io.BytesIO()
    joblib.dump(value, file, compress=compress)
    return file.getvalue()


WRITERS = {f"protocol {n}": lambda value, n=n: pickle.dumps(value, n) for n in range(6)} | {
    f"joblib {how}": lambda value, how=how: by_joblib(value, how)
    for how in (0, "zlib", "gzip", "bz2", "xz", "lzma")
}


@pytest.mark.parametrize("writer", WRITERS)
def test_values_come_back(writer):
    table = sparse.random_array((4, 5), density=0.5, format="csc", rng=0)
    values, stored = pickles.loads(WRITERS[writer]((VALUES, table)))
    np.testing.assert_equal(values, VALUES)
    np.testing.assert_array_equal(records.matrix(stored, "table").toarray(), table.toarray())


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("in_array", [False, True])
def test_nothing_runs(writer, in_array, tmp_path):
    canary = Canary(tmp_path / "ran")
    content = WRITERS[writer](np.array([canary], dtype=object) if in_array else [canary])
    assert isinstance(pickles.loads(content)[0], records.Record)
    assert not canary.path.exists()
    joblib.load(io.BytesIO(content))
    assert canary.path.exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is not a pickle"),
        (b"id,text\n1,hello\n", "is not a pickle"),
        (pickle.dumps(VALUES)[:-40], "damaged or cut short"),
        (by_joblib(VALUES, "zlib")[:-40], "damaged or cut short"),
        (b"\x80\x05\x96" + (2**40).to_bytes(8, "little") + b"x.", "damaged or cut short"),
        (b"\x80\x02})" + b"\x85" * 200_000 + b"Ns.", "nested too deeply"),
        (b"\x80\x02})" + b"2\x86" * 90 + b"Ns.", "nested too deeply"),
        (gzip.compress(bytes(9 * 2**20)), "unpacks to more than 8 MB"),
    ],
    ids=range(8),
)
def test_bad_files_get_one_message(content, message):
    with pytest.raises(UnreadableFileError, match=message):
        pickles.loads(content, limit=8 * 2**20)


def test_sparse_indices_are_checked():
    table = sparse.csr_array(np.eye(3))
    table.indices[1] = 10**6
    with pytest.raises(UnreadableFileError, match="sparse matrix"):
        records.matrix(pickles.loads(pickle.dumps(table)), "table")


@settings(max_examples=600)
@given(
    st.sampled_from(list(WRITERS)[:7]),
    st.lists(st.tuples(st.integers(0), st.binary(max_size=3)), max_size=4),
)
def test_any_bytes_give_data_or_our_error(writer, damage):
    content, result = bytearray(WRITERS[writer](VALUES)), None
    for position, replacement in damage:
        content[position % len(content) : position % len(content) + 1] = replacement
    with contextlib.suppress(UnreadableFileError):
        result = pickles.loads(bytes(content))
    assert damage or result.keys() == VALUES.keys()
