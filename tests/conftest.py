import shutil

import pytest
from hypothesis import settings

import reread
from reread import sample
from reread.cli import main
from reread.text.encoders.names import load_encoder
from reread.text.words import Analyser

pytest_plugins = ["tests.course_fixtures", "tests.web_fixtures"]

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Keep the user's embeddings out of it. Models are shared, so they are fetched only once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REREAD_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("REREAD_KEY_FILE", str(tmp_path_factory.mktemp("key") / "token-key"))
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


@pytest.fixture(scope="session")
def word_vectors(tmp_path_factory, sample_book):
    """A model name for a file in Numberbatch's layout. A word's vector marks its sections."""
    analyser = Analyser("en")
    texts = [" ".join(p.text for p in section.passages) for section in sample_book.sections]
    sections = [set(analyser.gist(text).split()) for text in texts]
    words = sorted(set().union(*sections))
    rows = {word: [int(word in section) for section in sections] for word in words}
    lines = [f"/c/en/{w} {' '.join(map(str, row))}" for w, row in rows.items()]
    path = tmp_path_factory.mktemp("vectors") / "words.txt"
    path.write_text("\n".join([f"{len(lines)} {len(sections)}", *lines]), encoding="utf-8")
    name = f"numberbatch:{path}"
    yield name
    shutil.rmtree(load_encoder(name).folder)
