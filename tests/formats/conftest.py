import pytest

from reread.formats import read_book, read_questions


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def book(write):
    return lambda text, **options: read_book(write("book.md", text), **options)


@pytest.fixture
def bank(write):
    return lambda content: read_questions(write("quiz.csv", content))
