"""What every encoder that needs no server promises."""

from importlib.util import find_spec

import numpy as np
import pytest

from reread.errors import ModelError
from reread.text.encoders.cache import encode
from reread.text.encoders.names import load_encoder

HAS_TORCH = bool(find_spec("sentence_transformers"))


@pytest.fixture(params=["default", "words", *["torch:"] * HAS_TORCH])
def encoder(request, word_vectors, empty_cache):
    return load_encoder(word_vectors if request.param == "words" else request.param)


def test_vectors_are_of_unit_length_or_zero_and_in_order(encoder):
    vectors = encode(encoder, ["osmosis in a cell", " ", "force", "osmosis in a cell"], "passage")
    assert np.allclose(np.linalg.norm(vectors, axis=1), [1, 0, 1, 1], atol=2e-3)
    assert vectors[0] @ vectors[3] > 0.99 > vectors[0] @ vectors[2]


def test_no_texts_give_no_rows(encoder):
    assert encode(encoder, [], "query").shape == (0, encoder.dimensions)


@pytest.mark.skipif(HAS_TORCH, reason="the extra is installed")
def test_a_missing_extra_is_named():
    with pytest.raises(ModelError, match=r"\[torch\]"):
        load_encoder("torch:any")
