"""reference_vectors.json holds what sentence-transformers 6.3 gives for TEXTS, times 1,000."""

import json
import shutil
import socket
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest

from reread.errors import ModelError
from reread.text.encoders import models, unit
from reread.text.encoders.cache import encode
from reread.text.encoders.names import load_encoder

REFERENCE = json.loads(Path(__file__).with_name("reference_vectors.json").read_text())
TEXTS = [
    "Osmosis moves water across a partially permeable membrane.",
    "Vad händer med en växtcell i rent vatten?",
    "The force is 12 N, so $a = F/m$.",
    "cells " + "divide and grow " * 150 + "while stars collapse into black holes " * 40,
]
SMALL = "all-MiniLM-L6-v2"

pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A copy of the small model, which a test may change."""
    monkeypatch.setenv("REREAD_MODELS", str(tmp_path / "models"))
    return shutil.copytree(models._download(f"sentence-transformers/{SMALL}"), tmp_path / "mine")


@pytest.mark.parametrize("model", REFERENCE)
def test_vectors_match_the_reference_implementation(model):
    ours = encode(load_encoder(model), TEXTS, "passage")
    cosines = (ours * unit(np.array(REFERENCE[model], np.float32))).sum(axis=1)
    assert cosines.min() > 0.985


def test_sentencepiece_gives_the_ids_that_tokenizers_does():
    from tokenizers import Tokenizer

    encoder = load_encoder(models.default_model("sv"))
    texts = [*TEXTS, "Größe  e\u0301 ﬁn\u00a0x² \u200b 日本語の文 🙂", "𓀀𓀁 b\x00", ""]
    oracle = Tokenizer.from_file(str(encoder.folder / "tokenizer.json")).compile()
    assert encoder.tokens(texts) == [encoding.ids for encoding in oracle.encode_batch(texts)]


def test_a_vector_does_not_depend_on_the_texts_beside_it():
    encoder = load_encoder(SMALL)
    texts = [f"the {a} {b} moves" for a in ("red", "old", "big") for b in ("cell", "car", "wave")]
    together = {
        r: v for rows, vs in encoder.batches(texts, "query") for r, v in zip(rows, vs, strict=True)
    }
    for row, text in enumerate(texts):
        [(_, [alone])] = encoder.batches([text], "query")
        assert alone @ together[row] > 0.9995


def test_a_folder_keeps_its_pooling_limit_and_prefixes(folder):
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 6}')
    (folder / "config_sentence_transformers.json").write_text('{"prompts": {"query": "find "}}')
    encoder = load_encoder(folder)
    [query] = encode(encoder, ["cells divide"], "query")
    same, bare, cut, longer = encode(
        encoder, ["find cells divide", "cells divide", "a b c d", "a b c d e f"], "passage"
    )
    [mean] = encode(load_encoder(SMALL), ["cells divide"], "passage")
    assert query @ same > 0.999 > query @ bare
    assert cut @ longer > 0.999
    assert bare @ mean < 0.9


def test_a_converted_model_needs_no_network(monkeypatch):
    load_encoder(SMALL)
    monkeypatch.setattr(socket, "socket", None)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", None)
    assert encode(load_encoder(SMALL), ["new words"], "query").any()


def test_a_failed_download_points_to_the_lexical_method(tmp_path, monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setenv("REREAD_MODELS", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", offline)
    with pytest.raises(ModelError, match="--method lexical"):
        load_encoder(SMALL)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", "cut short", "Couldn't convert"),
        ("config.json", '{"model_type": "gpt2"}', "gpt2 architecture"),
        ("modules.json", '[{"type": "models.Dense"}]', "Dense module"),
    ],
)
def test_a_model_that_cannot_be_converted_leaves_nothing(folder, file, content, message):
    (folder / file).write_text(content)
    with pytest.raises(ModelError, match=message):
        load_encoder(folder)
    assert not list((folder.parent / "models").iterdir())


def test_weights_that_load_but_are_damaged_never_reach_the_cache(tmp_path, monkeypatch):
    sound, _ = models.prepare(SMALL)
    copy = shutil.copytree(sound, tmp_path / "models" / sound.name)
    with (copy / "model.bin").open("r+b") as weights:
        weights.seek(2**21)
        weights.write(bytes(2**23))
    monkeypatch.setenv("REREAD_MODELS", str(copy.parent))
    with pytest.raises(ModelError, match="is damaged"):
        encode(load_encoder(SMALL), TEXTS[:1], "passage")
    shutil.copy(sound / "model.bin", copy)
    encoder = load_encoder(SMALL)
    [(_, [fresh])] = encoder.batches(TEXTS[:1], "passage")
    assert encode(encoder, TEXTS[:1], "passage")[0] @ fresh > 0.999


def test_damaged_word_vectors_are_refused_and_those_without_a_checksum_work(tmp_path, monkeypatch):
    monkeypatch.setenv("REREAD_MODELS", str(tmp_path / "models"))
    (source := tmp_path / "words.txt").write_text("2 2\n/c/en/cell 1 0\n/c/en/wall 0 1\n")
    folder = load_encoder(f"numberbatch:{source}").folder
    sound = (folder / "vectors").read_bytes()
    (folder / "vectors").write_bytes(bytes(len(sound)))
    with pytest.raises(ModelError, match="is damaged"):
        encode(load_encoder(f"numberbatch:{source}"), ["cell"], "query")
    (folder / "vectors").write_bytes(sound)
    (folder / "checksum").unlink()
    assert encode(load_encoder(f"numberbatch:{source}"), ["cell"], "query").tolist() == [[1, 0]]


@pytest.mark.parametrize("file", ["model.bin", "tokenizer.json", models.CARD])
def test_a_damaged_converted_model_is_named(tmp_path, monkeypatch, file):
    sound, _ = models.prepare(SMALL)
    copy = shutil.copytree(sound, tmp_path / "models" / sound.name)
    (copy / file).write_bytes((sound / file).read_bytes()[:100])
    monkeypatch.setenv("REREAD_MODELS", str(copy.parent))
    with pytest.raises(ModelError, match="Delete that folder"):
        encode(load_encoder(SMALL), ["cells"], "query")
