import gzip
import json
from itertools import combinations

import numpy as np
import pytest

from reread.errors import ModelError
from reread.text.encoders import unit
from reread.text.encoders.cache import encode
from reread.text.encoders.names import load_encoder
from reread.text.encoders.projection import Projection

LABELS = ["/c/en/cell", "/c/en/wall", "/c/en/cell_wall", "/c/en/mouse", "/c/en/####"]
LABELS += ["/c/sv/rörelse", "/c/sv/energi", "/c/sv/cell"]
LINES = [
    f"{label} {' '.join(map(str, row))}\n" for label, row in zip(LABELS, np.eye(8), strict=True)
]
WHOLE = "8 8\n" + "".join(LINES)


@pytest.fixture(autouse=True)
def _own_models(tmp_path, monkeypatch):
    monkeypatch.setenv("REREAD_MODELS", str(tmp_path / "models"))


@pytest.fixture
def numberbatch(tmp_path):
    def load(language, data=None):
        (tmp_path / "nb.txt.gz").write_bytes(data or gzip.compress(WHOLE.encode()))
        return load_encoder(f"numberbatch:{tmp_path / 'nb.txt.gz'}", language)

    return load


def matched(encoder, text):
    [vector] = encode(encoder, [text], "query")
    return [LABELS[row][6:] for row in np.flatnonzero(vector)]


@pytest.mark.parametrize(
    ("language", "text", "concepts"),
    [
        ("en", "The Cell wall", ["cell_wall"]),
        ("en", "cell walls", ["cell_wall"]),
        ("en", "a wall, a cell", ["cell", "wall"]),
        ("en", "mice in 1999", ["mouse", "####"]),
        ("en", "energi", []),
        ("sv", "rörelseenergin", ["rörelse", "energi"]),
    ],
)
def test_phrases_then_lemmas_then_compounds(numberbatch, language, text, concepts):
    assert matched(numberbatch(language), text) == concepts


def test_the_english_only_file_has_no_prefixes(numberbatch):
    bare = "5 8\n" + "".join(line[6:] for line in LINES[:5])
    assert matched(numberbatch("en", gzip.compress(bare.encode())), "1999") == ["####"]


def test_the_filter_keeps_a_glossarys_concepts(numberbatch):
    assert matched(numberbatch("en").filtered(["Cell wall"]), "a mouse's cell wall") == [
        "cell_wall"
    ]


@pytest.mark.parametrize(
    ("data", "language", "message"),
    [
        (gzip.compress(WHOLE.encode())[:-20], "en", "cut short"),
        (gzip.compress(WHOLE[:-9].encode()), "sv", "cut short"),
        (gzip.compress(("8 8\n" + LINES[0]).encode()), "en", "1 of 8"),
        (gzip.compress(b"hello\n"), "en", "no Numberbatch file"),
        (gzip.compress(WHOLE.encode()), "de", "no vectors for the language de"),
    ],
    ids=["gzip", "line", "lines", "header", "language"],
)
def test_a_bad_file_is_named_and_leaves_nothing(numberbatch, tmp_path, data, language, message):
    with pytest.raises(ModelError, match=message):
        numberbatch(language, data)
    assert not list((tmp_path / "models").iterdir())


GROUPS = [["cat", "dog", "cow", "hen", "pig"], ["iron", "tin", "gold", "zinc", "lead"]]


def test_words_that_are_near_in_conceptnet_get_near_vectors(tmp_path):
    edges = [("RelatedTo", *pair) for group in GROUPS for pair in combinations(group, 2)]
    edges += [("IsA", "kitten", "cat"), ("Antonym", "kitten", "iron")]
    rows = (
        f"/a/x\t/r/{r}\t/c/en/{a}/n\t/c/en/{b}\t{json.dumps({'weight': 1})}" for r, a, b in edges
    )
    (tmp_path / "edges.csv").write_text("\n".join(rows))
    encoder = load_encoder(f"graph:{tmp_path / 'edges.csv'}")
    kitten, dog, iron = encode(encoder, ["kittens", "dog", "iron"], "query")
    assert kitten @ dog > 0.5 > 0.1 > kitten @ iron


def test_wordnet_reaches_other_languages_through_their_lemmas(tmp_path):
    lines = ["  1 A licence.\n"]
    for number, word in enumerate(GROUPS[0] + GROUPS[1]):
        kin = [f"@ {n:08} n 0000" for n in range(10) if n // 5 == number // 5 and n != number]
        lines.append(f"{number:08} 03 n 01 {word} 0 004 {' '.join(kin)} | a {word}\n")
    (tmp_path / "wordnet").mkdir()
    for part in ("noun", "verb", "adj", "adv"):
        (tmp_path / "wordnet" / f"data.{part}").write_text("".join(lines) * (part == "noun"))
    words = {0: "katt", 1: "hund", 7: "guld"}
    table = "".join(f"{n:08}-n\tswe:lemma\t{word}\n" for n, word in words.items())
    (tmp_path / "swe.tab").write_text("# Swedish\n" + table)
    encoder = load_encoder(f"graph:{tmp_path / 'wordnet'},{tmp_path / 'swe.tab'}", "sv")
    cat, dog, gold = encode(encoder, list(words.values()), "query")
    assert cat @ dog > 0.5 > 0.1 > cat @ gold


def test_a_projection_learns_a_map_for_unseen_vectors():
    draw = np.random.default_rng(1)
    source = unit(draw.normal(size=(900, 12)).astype(np.float32))
    target = unit(np.tanh(source @ draw.normal(size=(12, 6)).astype(np.float32)))
    projected = Projection.fit(source[:800], target[:800])(source[800:])
    assert (projected * target[800:]).sum(axis=1).mean() > 0.97


def test_a_projections_gradient_is_that_of_its_loss():
    draw = np.random.default_rng(2)
    source, target = unit(draw.normal(size=(5, 3))), unit(draw.normal(size=(5, 2)))
    model = Projection([draw.normal(size=shape) for shape in [(4, 6), (7, 6), (7, 2)]])
    before, slope = model.loss(source, target), model.gradients(source, target)[0][1, 2]
    model.layers[0][1, 2] += 1e-6
    assert (model.loss(source, target) - before) / 1e-6 == pytest.approx(slope, rel=1e-3)
