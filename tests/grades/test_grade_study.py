import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from reread import library, net
from reread.content import Resource
from reread.errors import InputError
from reread.evaluation.grades import formulations
from reread.evaluation.grades.entities import LibraryLinker, under
from reread.evaluation.grades.features import keywords, prepared
from reread.evaluation.grades.formulations import FORMULATIONS, LEARNERS, TREES
from reread.evaluation.grades.services import ServiceLinker
from reread.evaluation.grades.study import Plan, run_study
from reread.evaluation.grades.validation import by_grade, figures
from reread.progress import silent

ARTICLES = {
    "Electron": "Science/Physics",
    "Electron microscope": "Science/Physics",
    "Magnet": "Science/1/2/3/4/5",
    "Fossil": "Science/1/2/3/4/5/6",
    "Cat (animal)": "Pets",
    "University": "Society",
}


@pytest.fixture(autouse=True)
def _few_trees(monkeypatch):
    quick = formulations._boosted(2).set_params(n_estimators=4, learning_rate=1)
    forest = LEARNERS["random forest"][0]().set_params(n_estimators=5)
    monkeypatch.setitem(LEARNERS, TREES, [lambda: type(quick)(**quick.get_params())])
    monkeypatch.setitem(LEARNERS, "random forest", [lambda: type(forest)(**forest.get_params())])


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("entities") / "library"
    text = "This is an article about the {} and all of the things that it does. "
    library.add(
        folder,
        [
            Resource(title, title, text.format(title) * 9, categories=(name,), links=("Electron",))
            for title, name in ARTICLES.items()
        ],
    )
    return folder


def test_figures():
    true, guessed = [(7,), (7,), (9,), (8, 9)], [(7,), (8,), (7,), (8,)]
    assert figures(true, guessed) == pytest.approx(
        {"accuracy": 2 / 5, "precision": 2 / 4, "mean_error": 1, "within_one": 2 / 3}
    )
    seven, _, nine = by_grade(true, guessed)
    assert (seven["precision"], seven["recall"], nine["precision"]) == (0.5, 0.5, None)


def test_preparation_drops_equations_and_short_lessons():
    long = Resource(
        "a", "A", "It costs $5 or $6, and $F = ma$ gives \\[a^2\\] too. " + "word " * 20
    )
    (kept,) = prepared([long, Resource("b", "B", "$$" + "x " * 40 + "$$ is short")])
    assert " ".join(kept.text.split()).startswith("It costs $5 or $6, and gives too.")


@pytest.mark.parametrize("name", FORMULATIONS)
def test_every_formulation_learns_plain_data_and_survives_one_class(name):
    rows, grades = np.repeat([[0.0], [1], [2]], 8, axis=0), [(5,)] * 8 + [(7,)] * 8 + [(9,)] * 8
    assert FORMULATIONS[name](LEARNERS[TREES][0], rows, grades).guess(rows) == grades
    assert FORMULATIONS[name](LEARNERS[TREES][0], rows, [(5,)] * 24).guess(rows[:1]) == [(5,)]


def test_the_offline_linker_and_its_category_filter(shelf):
    with library.Library.open(shelf) as articles:
        text = "Cats dislike an electron microscope. Electrons and magnets are universal."
        found = LibraryLinker(articles, "en").link(text)
        assert set(found) == {"Cat (animal)", "Electron microscope", "Electron", "Magnet"}
        assert found["Electron"] == 1 > found["Magnet"]
        kept = filter(under(articles, ["Category:science"]), ARTICLES)
        assert list(kept) == ["Electron", "Electron microscope", "Magnet"]


@pytest.mark.parametrize(
    ("name", "reply", "form"),
    [
        (
            "wikifier",
            {"annotations": [{"title": "Ohm's law", "pageRank": 0.5}]},
            {"userKey": "secret", "lang": "de"},
        ),
        (
            "babelfy",
            [
                {"DBpediaURL": "http://dbpedia.org/resource/Ohm%27s_law", "score": 0.5},
                {"DBpediaURL": "http://dbpedia.org/resource/Ohm%27s_law", "score": 0.1},
                {"DBpediaURL": "", "score": 0.9},
            ],
            {"key": "secret", "lang": "DE"},
        ),
    ],
)
def test_services(server, monkeypatch, empty_cache, name, reply, form):
    monkeypatch.setenv(f"{name.upper()}_URL", server.url)
    monkeypatch.delenv(f"{name.upper()}_KEY", raising=False)
    with net.Client() as client:
        with pytest.raises(InputError, match="your own key"):
            ServiceLinker(name, "de", client)
        monkeypatch.setenv(f"{name.upper()}_KEY", "secret")
        linker = ServiceLinker(name, "de", client)
        server.reply = json.dumps({"message": "secret is over its limit"})
        with pytest.raises(InputError, match=r"\.\.\. is over its limit"):
            linker.link("Ohm")
        server.reply = json.dumps(reply)
        assert linker.link("Ohm") == linker.link("Ohm") == {"Ohm's law": 0.5}
    assert server.forms == [form | {"text": "Ohm"}] * 2


def test_keywords():
    _, names = keywords(["Heat conduction moves heat. Heat conduction is slow."], "en", silent).fit(
        [0]
    )
    assert "heat conduction" in names


def test_a_model_for_each_region_follows_opposite_curricula(lessons):
    other = lessons(region="B", label=lambda grade: (13 - grade,))
    tables = run_study(lessons(region="A") + other, Plan(["tfidf"]), None)
    accuracy = {
        r["formulation"]: r["accuracy"] for r in tables["accuracy"] if r["learner"] == TREES
    }
    assert list(accuracy) == list(FORMULATIONS)
    assert accuracy["multi-label"] > 0.9


def test_the_study_writes_its_page(cli, lessons, lines, shelf, tmp_path):
    made = [replace(each, title="<b>") for each in lessons()]
    code, out, err = cli(
        *("evaluate", "grades", lines(made), "--study", tmp_path / "study", "--format", "json"),
        *("--features", "entities", "--features", "embeddings", "--method", "ordinal"),
        *("--library", shelf, "--root", "Science"),
    )
    assert code == 0, err
    assert [row["features"] for row in json.loads(out)] == ["embeddings", "entities"]
    top = csv.DictReader((tmp_path / "study" / "top.csv").read_text().splitlines())
    assert {row["feature"] for row in top} == {"Electron", "Magnet"}
    assert (tmp_path / "study" / "index.html").read_text("utf-8").count("<svg") == 2


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (Plan(["entities"]), "need a source"),
        (Plan(["words"]), "tfidf, embeddings"),
        (Plan(roots=["Science"]), "needs --library"),
    ],
)
def test_plans_that_cant_run(lessons, plan, message):
    with pytest.raises(InputError, match=message):
        run_study(lessons(), plan, None)
