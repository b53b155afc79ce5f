import csv

import pytest

from reread import sample
from reread.evaluation.study import plan
from reread.significance import holm, mcnemar


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_study_writes_its_tables_and_page(cli, tmp_path, word_vectors):
    methods = ["--method", "published", "--method", "interpolate"]
    models = ["--model", "default", "--model", word_vectors]
    files = [sample.BOOK, sample.QUESTIONS]
    assert cli("evaluate", "links", *files, *methods, *models, "--report", tmp_path)[0] == 0
    overall = [row["mrr"] for row in table(tmp_path / "accuracy.csv") if row["kind"] == "all"]
    sweep = {row["alpha"]: row["mrr"] for row in table(tmp_path / "alpha.csv")}
    assert overall == [sweep["1.0"], sweep["0.0"], sweep["0.5"]]
    assert len(table(tmp_path / "significance.csv")) == 3
    assert all(float(row["megabytes"]) > 20 for row in table(tmp_path / "cost.csv"))
    assert "<svg" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_the_whole_study_has_each_method_that_the_models_allow():
    names = [entry.name for entry in plan([], ["default", "graph:/data/wordnet"], glossaries=True)]
    assert names == [
        *("default", "lexical", "bm25", "tfidf", "published", "published (graph:wordnet)"),
        *("mean", "mean (graph:wordnet)", "glossary (graph:wordnet)"),
        *(f"{name} (default + graph:wordnet)" for name in ("project", "stack", "interpolate")),
    ]


@pytest.mark.parametrize(
    ("counts", "p"), [((0, 0), 1), ((1, 9), 22 / 1024), ((5, 5), 1), ((121, 59), 3.8151e-6)]
)
def test_mcnemar_is_exact_on_small_counts(counts, p):
    assert mcnemar(*counts) == pytest.approx(p, rel=1e-3)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
