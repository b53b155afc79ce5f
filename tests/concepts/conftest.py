import pytest

from reread.concepts import find_concepts


@pytest.fixture(scope="package")
def book(sample_book):
    return sample_book


@pytest.fixture(scope="package")
def found(book):
    return find_concepts(book)
