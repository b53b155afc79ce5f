"""Grades as a repository takes them in: LRMI in JSON-LD, and IEEE LOM in XML.

A record has `id`, `title`, `url`, `region`, `grades`, `low`, `high`, `stage` and `ages`. One
with no grades gets no level, so that a doubt is never published as a fact.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from lxml import etree
from lxml.builder import ElementMaker

from reread.formats.io.saving import json_text
from reread.formats.io.xml import NOT_IN_XML

Record = Mapping[str, Any]

_UNIVERSITY = "university"
_LOM = "http://ltsc.ieee.org/xsd/LOM"
_TAG = ElementMaker(namespace=_LOM, nsmap={None: _LOM})


def lrmi_text(records: Sequence[Record]) -> str:
    """One resource, or a graph of several. It is safe inside a page's script element."""
    resources = [_lrmi(record) for record in records]
    body = resources[0] if len(resources) == 1 else {"@graph": resources}
    return json_text({"@context": "https://schema.org/"} | body).replace("<", "\\u003c")


def lom_text(records: Sequence[Record]) -> str:
    """A `lom` document, or `records` around several, since LOM describes one object."""
    root = _lom(records[0])
    if len(records) > 1:
        root = etree.Element("records")
        root.extend([_lom(record) for record in records])
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True).decode()


def _lrmi(record: Record) -> dict[str, object]:
    levels = [
        {
            "@type": "DefinedTerm",
            "name": _level(record, grade),
            "termCode": str(grade),
            "inDefinedTermSet": {"@type": "DefinedTermSet", "name": _scale(record)},
            "description": _note(record),
        }
        for grade in record["grades"]
    ]
    resource = {
        "@type": "LearningResource",
        "identifier": record["id"],
        "name": record["title"],
        "url": record["url"],
        "educationalLevel": levels,
        "typicalAgeRange": record["ages"],
    }
    return {name: value for name, value in resource.items() if value}


def _lom(record: Record) -> etree._Element:
    catalog, entry = ("URI", record["url"]) if record["url"] else ("local", record["id"])
    identifier = _TAG.identifier(_TAG.catalog(catalog), _TAG.entry(NOT_IN_XML.sub("", entry)))
    lom = _TAG.lom(_TAG.general(identifier, _TAG.title(_string(record["title"]))))
    if record["grades"]:
        paths = [
            _TAG.taxonPath(
                _TAG.source(_string(_scale(record))),
                _TAG.taxon(_TAG.id(str(grade)), _TAG.entry(_string(_level(record, grade)))),
            )
            for grade in record["grades"]
        ]
        ages = _TAG.typicalAgeRange(_string(record["ages"]))
        purpose = _term("purpose", "educational level")
        context = "higher education" if record["stage"] == _UNIVERSITY else "school"
        lom.append(_TAG.educational(_term("context", context), ages))
        lom.append(_TAG.classification(purpose, *paths, _TAG.description(_string(_note(record)))))
    return lom


def _string(text: str) -> etree._Element:
    return _TAG.string(NOT_IN_XML.sub("", text))


def _term(name: str, value: str) -> etree._Element:
    return _TAG(name, _TAG.source("LOMv1.0"), _TAG.value(value))


def _level(record: Record, grade: int) -> str:
    is_university = record["stage"] == _UNIVERSITY and grade == max(record["grades"])
    return "University" if is_university else f"Grade {grade}"


def _scale(record: Record) -> str:
    return f"School grades ({record['region']})" if record["region"] else "School grades"


def _note(record: Record) -> str:
    return (
        f"{record['stage'].capitalize()}. Predicted by Reread, with an 80% range of grades "
        f"{record['low']} to {record['high']}."
    )
