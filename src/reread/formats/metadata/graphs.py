"""Write a property graph as GraphML, or as CSV for `neo4j-admin database import`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lxml import etree

from reread.formats.io.saving import csv_text
from reread.formats.io.xml import NOT_IN_XML

Value = str | int | float | bool

_GRAPHML = "http://graphml.graphdrawing.org/xmlns"
_TYPES = {str: "string", int: "long", float: "double", bool: "boolean"}  # the same in both


class Node(NamedTuple):
    """`id` is unique in the graph."""

    id: str
    label: str
    properties: Mapping[str, Value]


class Edge(NamedTuple):
    start: str
    label: str
    end: str
    properties: Mapping[str, Value]


class Graph(NamedTuple):
    nodes: Sequence[Node]
    edges: Sequence[Edge]


def graphml(graph: Graph) -> bytes:
    root = etree.Element(f"{{{_GRAPHML}}}graphml", nsmap={None: _GRAPHML})

    def add(parent: etree._Element, tag: str, /, **attributes: str) -> etree._Element:
        clean = {name: NOT_IN_XML.sub("", value) for name, value in attributes.items()}
        return etree.SubElement(parent, f"{{{_GRAPHML}}}{tag}", clean)

    for kind, parts in (("node", graph.nodes), ("edge", graph.edges)):
        for name, of in ({"label": "string"} | _types(parts)).items():
            add(
                root,
                "key",
                id=f"{kind}_{name}",
                **{"for": kind, "attr.name": name, "attr.type": of},
            )
    body = add(root, "graph", id="course", edgedefault="directed")
    both: list[Node | Edge] = [*graph.nodes, *graph.edges]
    for part in both:
        if isinstance(part, Node):
            kind, element = "node", add(body, "node", id=part.id)
        else:
            kind, element = "edge", add(body, "edge", source=part.start, target=part.end)
        for name, value in {"label": part.label, **part.properties}.items():
            add(element, "data", key=f"{kind}_{name}").text = NOT_IN_XML.sub("", _text(value))
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)


def neo4j_files(graph: Graph) -> dict[str, str]:
    """Give the text of each CSV file that Neo4j's importer reads, by its name."""
    nodes = [{"key:ID": node.id, ":LABEL": node.label} for node in graph.nodes]
    edges = [{":START_ID": e.start, ":END_ID": e.end, ":TYPE": e.label} for e in graph.edges]
    return {
        "nodes.csv": _table(["key:ID", ":LABEL"], nodes, graph.nodes),
        "relationships.csv": _table([":START_ID", ":END_ID", ":TYPE"], edges, graph.edges),
    }


def _table(fixed: list[str], rows: list[dict[str, str]], parts: Sequence[Node | Edge]) -> str:
    """No field holds a line break, which the importer refuses by default."""
    headers = {name: f"{name}:{of}" for name, of in _types(parts).items()}
    for row, part in zip(rows, parts, strict=True):
        row.update(
            {header: _text(part.properties.get(name, "")) for name, header in headers.items()}
        )
    lines = ({name: " ".join(cell.splitlines()) for name, cell in row.items()} for row in rows)
    return csv_text([*fixed, *headers.values()], lines)


def _types(parts: Sequence[Node | Edge]) -> dict[str, str]:
    return {name: _TYPES[type(value)] for part in parts for name, value in part.properties.items()}


def _text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
