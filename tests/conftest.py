import pytest
from hypothesis import settings

import reread
from reread import sample
from reread.cli import main

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Keep the user's embeddings out of it. Models are shared, so they are fetched only once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REREAD_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("COLUMNS", "80")
        yield


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("REREAD_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def sample_book():
    return reread.read_book(sample.BOOK)


@pytest.fixture(scope="session")
def sample_questions():
    return reread.read_questions(sample.QUESTIONS)


@pytest.fixture
def cli(capsys):
    """Run a command in this process. Gives its exit code, stdout and stderr."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    return run
