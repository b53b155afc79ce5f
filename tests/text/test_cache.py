import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from reread.text.encoders import unit
from reread.text.encoders.cache import encode

pytestmark = pytest.mark.usefixtures("empty_cache")


class Counting:
    """Gives each text a vector of its own, and notes what it was asked for."""

    dimensions = 8

    def __init__(self, name="model", stop_after=None):
        self.name, self.stop_after, self.seen = name, stop_after, []

    def key(self, role):
        return self.name

    def batches(self, texts, role):
        for row, text in enumerate(texts):
            if row == self.stop_after:
                raise KeyboardInterrupt
            self.seen.append(text)
            yield [row], self.vector(text)[None]

    def vector(self, text):
        return unit(np.random.default_rng(zlib.crc32(text.encode())).random(8, np.float32))


def encoded(texts, **options):
    """Check the vectors, and give the texts that were not in the cache."""
    encoder = Counting(**options)
    vectors = encode(encoder, texts, "passage")
    assert np.allclose(vectors, [encoder.vector(text) for text in texts], atol=1e-3)
    return encoder.seen


def test_only_an_edited_text_is_encoded_again():
    assert encoded(["a", "b", "a"]) == ["a", "b"]
    assert encoded(["b", "a!", "a"]) == ["a!"]
    assert encoded(["a"], name="another model") == ["a"]


def test_cached_and_fresh_vectors_are_identical():
    assert (encode(Counting(), ["a"], "query") == encode(Counting(), ["a"], "query")).all()


def test_finished_work_outlives_ctrl_c():
    with pytest.raises(KeyboardInterrupt):
        encoded(["a", "b", "c"], stop_after=2)
    assert encoded(["a", "b", "c"]) == ["c"]


def test_a_damaged_row_is_computed_again(empty_cache):
    encoded(["a", "b"])
    with closing(sqlite3.connect(empty_cache / "vectors.sqlite")) as db, db:
        db.execute("UPDATE vectors SET vector = zeroblob(16) WHERE rowid = 1")
    assert encoded(["a", "b"]) == ["a"]


def test_a_damaged_file_is_rebuilt(empty_cache):
    encoded(["a"])
    (empty_cache / "vectors.sqlite").write_bytes(b"nonsense" * 1000)
    assert encoded(["a"]) == ["a"]
    assert encoded(["a"]) == []


def test_a_cache_that_cannot_be_written_is_done_without(empty_cache, caplog):
    empty_cache.write_text("a file where the folder should be")
    assert encoded(["a"]) == ["a"]
    assert caplog.text.count("without the cache") == 1


def test_two_runs_at_once_and_a_kill_leave_a_sound_cache():
    script = (
        "import os, sys, test_cache as t\n"
        "texts = [str(n) for n in range(3000)]\n"
        "def progress(task, done, total):\n"
        "    if sys.argv[1] == 'killed' and done > total / 2: os._exit(9)\n"
        "t.encode(t.Counting(), texts, 'passage', progress)"
    )
    runs = [
        subprocess.Popen([sys.executable, "-c", script, fate], cwd=Path(__file__).parent)
        for fate in ("killed", "whole", "whole")
    ]
    assert [run.wait() for run in runs][1:] == [0, 0]
    assert encoded([str(n) for n in range(3000)]) == []
