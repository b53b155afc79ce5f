"""Changes to a SQLite course take turns, under a lock that leaves no file behind."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from reread.store import open_database


def test_changes_take_turns_whatever_the_temporary_folder(file_course, tmp_path, monkeypatch):
    path, inside, seen = file_course.store.database.path, [], []
    (tmp_path / "link").symlink_to(path)

    def change(number):
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / f"temporary{number}"))
        with closing(open_database(tmp_path / "link" if number % 2 else path)) as database:
            for _ in range(3):
                with database.exclusively(1):
                    inside.append(number)
                    time.sleep(0.01)
                    seen.append(len(inside))
                    inside.remove(number)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(change, range(4)))
    assert seen == [1] * 12
    assert not list(tmp_path.glob("*lock*")) and not list(tmp_path.glob("temporary*"))
