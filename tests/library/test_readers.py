import bz2
import gzip
import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from libzim.writer import Creator, Hint, Item, StringProvider

from reread import sample
from reread.content import Resource, Skipped
from reread.formats.resources.articles import summary_of, why_no_reading
from reread.formats.resources.lines import read_lines
from reread.formats.resources.web import read_page
from reread.formats.resources.wikitext import Site, read_wikitext
from reread.library import Library, add

SITE = Site("", "en", ())
LESSON = {"title": "Ljus på väg", "text": "Ljuset går rakt från källan till ögat.\nDet är snabbt."}
PAGE = """<html lang="en"><title>Tides | Sea School</title><body>
<div class="menu"><a href="https://a.example">Home</a> <a href="https://b.example">Shop</a></div>
<h1>Tides</h1><p>The Moon’s pull raises the sea twice a day, as \\(F \\propto 1/r^2\\) tells.</p>
<section id="related-tides"><h2>Spring tides</h2><p>They come at
<a class="reference" href="moon">full moon</a>.<sup class="reference">[1]</sup></p></section>
<h2>References</h2><p>An almanac.</p><div id="comments"><p>First!</p></div>
<footer><a href="https://creativecommons.org/licenses/by-nc/4.0/">Licence</a></footer></html>"""
TIDES = (
    "The Moon’s pull raises the sea twice a day, as $F \\propto 1/r^2$ tells.\n\n"
    "== Spring tides ==\n\nThey come at full moon."
)


def items(folder):
    with Library.open(folder) as library:
        return list(library)


@pytest.mark.parametrize(
    "saved",
    [
        lambda line: line.encode("utf-8-sig") + b"\r\n\r\n",
        lambda line: line.encode("utf-16"),
        lambda line: line.encode("cp1252"),
        lambda line: gzip.compress(line.encode("utf-8-sig")),
        lambda line: bz2.compress(line.encode()),
        lambda line: json.dumps([json.loads(line)], indent=2).encode(),
    ],
)
def test_lines_read_the_same_however_they_are_saved(tmp_path, folder, saved):
    (tmp_path / "saved").write_bytes(saved(json.dumps(LESSON, ensure_ascii=False)))
    add(folder, tmp_path / "saved")
    assert [(item.title, item.text) for item in items(folder)] == [tuple(LESSON.values())]


@pytest.mark.parametrize(
    ("written", "grades"),
    [(7, (7,)), ([8, "7"], (7, 8)), ("7-9", (7, 8, 9)), ("Year 10", (10,)), ("n/a", ())],
)
def test_grades(lines, written, grades):
    assert next(read_lines(lines(LESSON | {"grades": written}))).grades == grades


def test_a_lesson_may_lack_its_title_or_its_text(lines):
    *found, blank = read_lines(lines({"title": "A"}, {"text": "B"}, {"id": 1}), whole=False)
    assert [(item.id, item.title, item.text) for item in found] == [
        ("A", "A", ""),
        ("untitled", "", "B"),
    ]
    assert isinstance(blank, Skipped)


def test_lines_with_one_title_get_their_own_ids(lines):
    found = read_lines(lines(LESSON, LESSON, LESSON | {"id": 3}))
    assert [item.id for item in found] == ["Ljus på väg", "Ljus på väg-2", "3"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("'''Ice''' ({{IPA|aɪs}}) is [[water|frozen]].<ref>A [[book]]</ref>", "Ice is frozen."),
        ("{{Infobox|a={{b}}}}\n[[File:A.jpg|thumb|A [[lens]]]]Light\nbends.", "Light bends."),
        ("It is {{convert|5|km|mi}} of {{lang|de|Wald}}&nbsp;now.", "It is 5 km of Wald now."),
        ("So <math>f''(x) = g()</math>.<!-- check -->", "So $f''(x) = g()$."),
        ("One.\n{|\n|a\n{|\n|b\n|}\n|}\nTwo.[[de:Eins]]", "One.\n\nTwo."),
        ("Kinds:\n* red\n** dark", "Kinds:\n- red\n- dark"),
        ("A.\n==Bare==\n==B==\n===C===\nD.\n==See also==\n*E", "A.\n\n== B ==\n\n=== C ===\n\nD."),
    ],
)
def test_wikitext(markup, text):
    assert read_wikitext(SITE, "Page", markup).text == text


@given(
    st.lists(
        st.sampled_from([*"[]{}|=<>\n':*a ", "{{frac", "{{val|", "<ref>", "<math>", "[[", "}}"])
    )
)
def test_any_wikitext_is_a_reading_or_is_skipped(pieces):
    entry = read_wikitext(SITE, "Page", "".join(pieces))
    assert isinstance(entry, Skipped) or entry.text.strip()


@pytest.mark.parametrize(
    ("title", "text", "is_reading"),
    [
        ("List of lakes", "", False),
        ("Lista över sjöar", "", False),
        ("Liste der Seen", "", False),
        ("Liste deutscher Seen", "", False),
        ("Cell (disambiguation)", "", False),
        ("Mars", "Mars kan syfta på:\n- en planet", False),
        ("Mars", "Mars steht für:\n- einen Planeten", False),
        ("Index of refraction", "", True),
        ("Listeria", "", True),
        ("Word-sense disambiguation", "", True),
        ("Work", "In physics, work may refer to energy that a force moves.", True),
    ],
)
def test_what_is_a_reading(title, text, is_reading):
    assert (not why_no_reading(title, text)) == is_reading


@given(st.text(alphabet="ab .\nA", max_size=900))
def test_a_summary_is_short_and_from_the_text(text):
    summary = summary_of(text)
    assert len(summary) <= 500
    assert summary.removesuffix("…") in " ".join(text.split())


def test_parts_know_the_headings_above_them():
    parts = Resource("", "", "A\n== B ==\n=== C ===\nD\n== E ==\nF").parts
    assert parts == (((), "A"), (("B", "C"), "D"), (("E",), "F"))


def test_a_swedish_dump(tmp_path, folder, dump):
    pages = {
        "Ljus": "Ljus är [[strålning]] som ögat kan se.[[Kategori:Optik|Ljus]]",
        "Ljuset": "#OMDIRIGERING [[Ljus]]",
        "Mars": "Mars är flera saker. {{förgrening}}",
        "Talk:Ljus": "Är detta rätt?",
        "Kategori:Optik": "[[Kategori:Fysik]]",
    }
    (tmp_path / "sv.xml.bz2").write_bytes(bz2.compress(dump(pages, "sv", "Kategori")))
    add(folder, tmp_path / "sv.xml.bz2")
    (light,) = items(folder)
    assert light.text == light.summary == "Ljus är strålning som ögat kan se."
    assert (light.links, light.categories) == (("Strålning",), ("Optik",))
    assert (light.url, light.licence) == ("https://sv.wikipedia.org/wiki/Ljus", "CC BY-SA or GFDL")
    with Library.open(folder) as library:
        assert (library.find("ljuset"), library.parents("Optik")) == (light, ("Fysik",))
        assert library.redirects() == [("Ljuset", light.id)]
        assert library.search("ögats strålningar")[0].id == light.id


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_truncated_dump_keeps_its_whole_pages_and_resumes(tmp_path, folder, dump, pack):
    data = pack(dump({f"Page {n}": f"It is {7**n}." for n in range(900)}))
    path = tmp_path / "wiki.xml"
    path.write_bytes(data[: len(data) // 2])
    (first,) = add(folder, path)
    assert "cut short" in first.error
    assert first.items > 400
    path.write_bytes(data)
    (second,) = add(folder, path)
    assert (second.known, second.items, second.error) == (first.items, 900 - first.items, "")


def test_a_dump_cannot_read_other_files(tmp_path, folder, dump):
    (tmp_path / "secret").write_text("hidden")
    entity = f'<!DOCTYPE mediawiki [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    (tmp_path / "a.xml").write_bytes(entity.encode() + dump({"A": "Open X"}).replace(b"X", b"&x;"))
    add(folder, tmp_path / "a.xml")
    assert [item.text for item in items(folder)] == ["Open"]


@pytest.fixture
def zim(tmp_path):
    class Page(Item):
        def __init__(self, title, html):
            super().__init__()
            self.get_path = self.get_title = lambda: title
            self.get_mimetype = lambda: "text/html"
            self.get_contentprovider = lambda: StringProvider(html)
            self.get_hints = lambda: {Hint.FRONT_ARTICLE: True}

    with Creator(tmp_path / "sea.zim") as creator:
        creator.add_item(Page("Tides", PAGE))
        creator.add_item(Page("Wave", "<p>Several things.</p><div id='disambigbox'></div>"))
        creator.add_redirection("Tide", "Tide", "Tides", {})
    return tmp_path / "sea.zim"


def test_a_zim_file(folder, zim):
    add(folder, zim)
    with Library.open(folder) as library:
        assert len(library) == 1
        assert (library.find("Tide").text, library.find("Tide").licence) == (TIDES, "CC BY-NC 4.0")


def test_a_zim_file_that_is_cut_or_lacks_its_extra(folder, zim, monkeypatch):
    zim.write_bytes(zim.read_bytes()[:300])
    assert "cut short" in add(folder, zim)[0].error
    monkeypatch.setitem(sys.modules, "libzim.reader", None)
    assert ".[zim]" in add(folder, zim)[0].error


def test_a_book_is_divided_by_its_contents(folder, sample_book):
    add(folder, sample.BOOK, licence="CC BY 4.0")
    found = items(folder)
    assert [(i.section, i.title) for i in found] == [
        (s.number, s.title) for s in sample_book.sections
    ]
    assert {(item.source, item.licence) for item in found} == {(sample_book.title, "CC BY 4.0")}
    assert sample_book.sections[0].passages[0].text in found[0].text


@pytest.mark.parametrize(("charset", "declared"), [("utf-8", ""), ("cp1252", "; charset=cp1252")])
def test_a_web_page_without_its_site(folder, server, charset, declared):
    server.reply = lambda _: (200, {"Content-Type": f"text/html{declared}"}, PAGE.encode(charset))
    add(folder, f"{server.url}/tides")
    (page,) = items(folder)
    assert (page.title, page.text, page.licence) == ("Tides", TIDES, "CC BY-NC 4.0")
    assert page.id == page.url == f"{server.url}/tides"


def test_a_book_at_an_address(folder, server, sample_book):
    server.reply = lambda _: (200, {"Content-Type": "text/plain"}, sample.BOOK.read_bytes())
    add(folder, f"{server.url}/book.md")
    assert len(items(folder)) == len(sample_book.sections)
    assert sample_book.passages[-1].text in read_page(f"{server.url}/book.md").text
