"""The imsmanifest.xml of a Common Cartridge, a QTI package or any IMS content package."""

from typing import NamedTuple

from reread.errors import InputError
from reread.formats.io.files import Files
from reread.formats.io.source import Source
from reread.formats.io.xml import XML_NAMESPACE, Element, parse_xml, text_of
from reread.messages import Message

_BASE = f"{XML_NAMESPACE}base"


class ManifestResource(NamedTuple):
    """One resource of a package. Its `files` all exist there, and the main one is first."""

    id: str
    type: str
    files: tuple[str, ...]
    dependencies: tuple[str, ...]


class OutlineItem(NamedTuple):
    """A line of the outline, from `depth` 1. `resource` is an id, or empty for a heading."""

    depth: int
    title: str
    resource: str


class Manifest(NamedTuple):
    """A package's resources and outline. `name` is the manifest's own name in the package."""

    name: str
    title: str
    language: str
    resources: dict[str, ManifestResource]
    outline: list[OutlineItem]


def manifest_name(files: Files) -> str:
    """Where the manifest is: at the top, or in the one folder that was zipped. Else ""."""
    name = f"{files.top}imsmanifest.xml"
    return name if name in files else ""


def read_manifest(files: Files) -> Manifest:
    if not (name := manifest_name(files)):
        raise InputError(
            Message("{file} has no imsmanifest.xml. Export it again.", file=files.path)
        )
    root = parse_xml(Source.of(files, name))
    resources = [_resource(element, files, name) for element in root.iter("{*}resource")]
    outline: list[OutlineItem] = []
    organisation = root.find("{*}organizations/{*}organization")
    if organisation is not None:
        _add_entries(organisation, 1, outline)
    title = text_of(root.find("{*}metadata//{*}general/{*}title"))
    return Manifest(
        name,
        title or text_of(root.find("{*}organizations/{*}organization/{*}title")),
        text_of(root.find("{*}metadata//{*}general/{*}language")),
        {resource.id: resource for resource in resources},
        outline,
    )


def _resource(element: Element, files: Files, manifest: str) -> ManifestResource:
    base = "".join(e.get(_BASE, "") for e in reversed([element, *element.iterancestors()]))
    links = (e.get("href", "") for e in (element, *element.iterfind("{*}file")))
    found = (files.find(manifest, base + link.replace("\\", "/")) for link in links if link)
    names = tuple(dict.fromkeys(filter(None, found)))
    return ManifestResource(
        element.get("identifier", ""),
        element.get("type", ""),
        names,
        tuple(e.get("identifierref", "") for e in element.iterfind("{*}dependency")),
    )


def _add_entries(parent: Element, depth: int, outline: list[OutlineItem]) -> None:
    for item in parent.iterfind("{*}item"):
        title, resource = text_of(item.find("{*}title")), item.get("identifierref", "")
        if title or resource:  # a cartridge's root item has neither
            outline.append(OutlineItem(depth, title, resource))
        _add_entries(item, depth + bool(title or resource), outline)
