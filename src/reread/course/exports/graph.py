"""The knowledge graph: a view of the course, with the relations of Rahdari and others (2020)."""

import logging
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path

from reread.content import Resource
from reread.course.advice.reading import material, outside_recommender
from reread.course.mastery.standing import learners
from reread.errors import InputError
from reread.formats.io.saving import save
from reread.formats.metadata.graphs import Edge, Graph, Node, graphml, neo4j_files
from reread.library import Library
from reread.messages import translator
from reread.recommend import Learner, Material, Occasion
from reread.recommend.outside.offering import OutsideRecommender
from reread.recommend.outside.values import Article
from reread.store import Store, people
from reread.students import concept_evidence

Part = Node | Edge

_LEVELS_OF_CATEGORIES = 3

log = logging.getLogger(__name__)


def graph(store: Store, *, students: bool = False, group: str | None = None) -> Graph:
    """Students, and what they know, are in it only on request."""
    snapshot = store.snapshot()
    course = snapshot.derived(material)
    parts = [*_book(course)]
    if outside := snapshot.derived(outside_recommender):
        parts += _library(outside)
    if students:
        parts += _students(course, learners(store, snapshot, people.everyone(store, group)))
    nodes = {part.id: part for part in parts if isinstance(part, Node)}
    edges = {part[:3]: part for part in parts if isinstance(part, Edge)}
    return Graph(
        [*nodes.values()], [e for e in edges.values() if e.start in nodes and e.end in nodes]
    )


def export_graph(
    store: Store,
    path: str | PathLike[str],
    *,
    as_csv: bool = False,
    students: bool = False,
    group: str | None = None,
) -> Graph:
    """A file that ends in .graphml or .xml gets GraphML. A folder gets CSV for Neo4j."""
    path = Path(path)
    is_file = path.suffix.lower() in (".graphml", ".xml") and not as_csv
    if not is_file and (path.is_file() or (path.suffix and not path.is_dir())):
        raise InputError(
            f"Can't write the graph to {path}. Name a .graphml file, or a folder for the CSV files."
        )
    found = graph(store, students=students, group=group)
    if is_file:
        save(path, graphml(found))
        return found
    path.mkdir(mode=0o700 if students else 0o777, parents=True, exist_ok=True)
    for name, text in neo4j_files(found).items():
        save(path / name, text)
    return found


def _book(course: Material) -> Iterator[Part]:
    for key, concept in course.concepts.concepts.items():
        yield Node(f"concept/{key}", "Concept", {"name": concept.name})
        for other, weight in concept.builds_on:
            yield Edge(f"concept/{key}", "BUILDS_ON", f"concept/{other}", {"weight": float(weight)})
    for name, section in course.sections.items():
        about = {"id": name, "name": section.title, "book": course.books.get(name, "")}
        yield Node(f"section/{name}", "Section", about)
        for key, weight in course.concepts.sections.get(name, ()):
            yield Edge(f"section/{name}", "INCLUDES", f"concept/{key}", {"weight": float(weight)})
    for name, exercise in course.exercises.items():
        node = f"question/{name}"
        yield Node(node, "Question", {"id": name, "text": exercise.text})
        if link := course.best_link(name):
            yield Edge(
                node, "BELONGS_TO", f"section/{link.section}", {"weight": float(link.confidence)}
            )
        tags = course.curriculum.exercises.get(name)
        for key, weight in tags.concepts.items() if tags else ():
            yield Edge(node, "INCLUDES", f"concept/{key}", {"weight": float(weight)})


def _library(outside: OutsideRecommender) -> Iterator[Part]:
    course, translate = outside.material, translator("en")
    pinned = [article for own in outside.decisions.pins.values() for article in own]
    yield from (_article(outside, a) for a in (*pinned, *outside.matches.articles.values()))
    for name in course.sections:
        for item in outside.candidates(name):
            yield _related(f"section/{name}", item.id, item.relevance)
    for name in course.exercises:
        for one in outside.suggest(None, Occasion("missed", name), translate, teacher=True):
            if one.outside:
                yield _related(f"question/{name}", one.outside.id, one.outside.relevance)
    try:
        index = outside.index()
    except InputError as error:
        log.warning("The graph lacks categories, and each concept's articles. %s", error)
        return
    keys, ids, scores = list(index.rows), list(index.columns), index.scores
    for row, column, score in zip(scores.rows, scores.indices, scores.data, strict=True):
        yield _related(f"concept/{keys[row]}", ids[column], score)
    categories: set[str] = set()
    wanted = dict.fromkeys([*ids, *outside.matches.articles, *(article.id for article in pinned)])
    for resource in filter(None, map(index.library.get, wanted)):
        yield _article(outside, resource)
        categories.update(resource.categories)
        for name in resource.categories:
            yield Edge(f"category/{name}", "HAS_PAGE", f"article/{resource.id}", {})
    yield from _categories(index.library, categories)


def _article(outside: OutsideRecommender, item: Article | Resource) -> Node:
    about = {"id": item.id, "name": item.title, "approval": outside.decisions.status(item)}
    about |= {name: getattr(item, name) for name in ("summary", "url", "source", "licence")}
    return Node(f"article/{item.id}", "Article", about)


def _related(start: str, article: str, relevance: float) -> Edge:
    return Edge(start, "RELATED_TO", f"article/{article}", {"relevance": float(relevance)})


def _categories(library: Library, lowest: set[str]) -> Iterator[Part]:
    seen, level = set(lowest), lowest
    for _ in range(_LEVELS_OF_CATEGORIES):
        pairs = [(parent, name) for name in sorted(level) for parent in library.parents(name)]
        yield from (Edge(f"category/{p}", "HAS_CHILD", f"category/{c}", {}) for p, c in pairs)
        level = {parent for parent, _ in pairs} - seen
        seen |= level
    yield from (Node(f"category/{name}", "Category", {"name": name}) for name in sorted(seen))


def _students(course: Material, known: Mapping[people.Person, Learner]) -> Iterator[Part]:
    for person, learner in known.items():
        node = f"student/{person.id}"
        yield Node(node, "Student", {"id": person.id})
        for key, answers in concept_evidence(course.curriculum, learner.answers).items():
            level = round(float(learner.state.concept(key).value), 3)
            yield Edge(node, "KNOWS", f"concept/{key}", {"level": level, "answers": len(answers)})
