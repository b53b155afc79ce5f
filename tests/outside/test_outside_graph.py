"""The knowledge graph, and the studies of outside reading."""

import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from reread.course.exports.graph import graph
from reread.evaluation.reading import Right, judge
from reread.formats.metadata.graphs import Edge, Graph, Node, graphml, neo4j_files


def relations(found):
    kinds = {node.id: node.label for node in found.nodes}
    return {(kinds[edge.start], edge.label, kinds[edge.end]) for edge in found.edges}


def test_the_graph_has_the_papers_relations_and_students_on_request(stocked):
    plain = relations(graph(stocked.store))
    assert plain == {
        ("Question", "BELONGS_TO", "Section"),
        ("Concept", "BUILDS_ON", "Concept"),
        ("Category", "HAS_PAGE", "Article"),
        ("Category", "HAS_CHILD", "Category"),
        *((kind, "INCLUDES", "Concept") for kind in ("Section", "Question")),
        *((kind, "RELATED_TO", "Article") for kind in ("Section", "Question", "Concept")),
    }
    whole = graph(stocked.store, students=True)
    assert relations(whole) - plain == {("Student", "KNOWS", "Concept")}
    known = {
        e.start: e.properties["level"] for e in whole.edges if e[1:3] == ("KNOWS", "concept/cell")
    }
    assert known["student/ada"] < known["student/bo"]


def test_both_exports_hold_the_same_graph(stocked, tmp_path, cli):
    path = tmp_path / "test.reread"
    assert cli("export", path, "graph", "-o", tmp_path / "g.graphml")[0] == 0
    assert cli("export", path, "graph", "-o", tmp_path / "neo")[0] == 0
    assert "folder for the CSV" in cli("export", path, "graph", "-o", path)[2]
    root = etree.parse(tmp_path / "g.graphml")
    nodes, edges = (
        list(csv.DictReader((tmp_path / "neo" / name).read_text("utf-8").splitlines()))
        for name in ("nodes.csv", "relationships.csv")
    )
    assert [n.get("id") for n in root.iter("{*}node")] == [row["key:ID"] for row in nodes]
    assert [e.get("target") for e in root.iter("{*}edge")] == [row[":END_ID"] for row in edges]
    assert {d.get("key") for d in root.iter("{*}data")} == {
        k.get("id") for k in root.iter("{*}key")
    }
    assert "Student" not in {row[":LABEL"] for row in nodes}


@given(st.text())
def test_any_text_leaves_both_formats_sound(text):
    found = Graph([Node("n", "Concept", {"name": text})], [Edge("n", "BUILDS_ON", "n", {})])
    assert len(list(etree.fromstring(graphml(found)).iter("{*}node"))) == 1
    assert len(neo4j_files(found)["nodes.csv"].splitlines()) == 2


def test_only_filled_places_are_judged():
    labels = {"1": Right({"A"}, set("BCDEF")), "2": Right({"G"}, {"H"})}
    found = judge({"1": ["B", "X", "A"], "2": [*"HIJKL", "G"]}, labels)
    assert found == ([True, False], [True, True, False])


@pytest.fixture
def study(stocked, tmp_path, cli):
    def run(*options):
        code, out, err = cli(
            "evaluate", "reading", tmp_path / "test.reread", "--format", "json", *options
        )
        return {row["method"]: row for row in json.loads(out)} if code == 0 else err

    return run


def test_labels_judge_every_method(study, tmp_path):
    labels = tmp_path / "reading.csv"
    labels.write_text("section,title,kind\n1.3,Osmosis,named\n4.3,Habitat,named\n")
    assert [row["named"] for row in study("--labels", labels).values()] == [0.5] * 4
    labels.write_text("section,title,kind\n7.7,Osmosis,named\n")
    assert "'7.7'" in study("--labels", labels)
    labels.write_text("section,title,kind\n1.3,Osmosis,good\n")
    assert "line 2" in study("--labels", labels)
    labels.write_text("section,title,kind\n")
    assert "no labels" in study("--labels", labels)


def test_simulated_readers_are_called_simulated(study):
    rows = study()
    assert {row["readers"] for row in rows.values()} == {"simulated"}
    assert rows["published"]["gain_sections"] > rows["content"]["gain_sections"] == 0
    assert rows["published"]["jumps"] > 0


def test_a_recorded_jump_back_is_covered_by_the_adaptive_list(study, stocked):
    for section in ("3.2", "3.2", "1.1"):
        stocked.record_reading(student="ada", section=section, seconds=60)
    rows = study("--recorded")
    assert (rows["published"]["readers"], rows["published"]["jumps"]) == ("recorded", 1)
    assert rows["published"]["coverage"] == 1
    assert rows["default"]["coverage"] < 1


def test_a_log_is_replayed_and_its_faults_are_named(study, stocked, tmp_path, caplog):
    log, question = tmp_path / "log.csv", next(iter(stocked.content.exercises))
    rows = f"student,event,item,correct\nada,answer,{question},0\n"
    log.write_text(f"{rows}ada,read,3.2,\nada,read,1.1,\n")
    assert study("--log", log)["published"]["jumps"] == 1
    assert not caplog.text
    log.write_text(f"{rows}ada,answer,{question},\n")
    assert study("--log", log)["published"]["jumps"] == 0
    assert "has no reads" in caplog.text and "Skipped in" in caplog.text
    log.write_text(f"{rows}ada,read,7.7,\n")
    assert "log.csv doesn't fit" in study("--log", log)
