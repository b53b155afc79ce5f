"""The videos and links that a book embeds are offered with their section."""

import zipfile

import pytest

import reread
from reread.content import Bank, Exercise
from reread.course import Course
from reread.recommend.outside.book_links import links_in

PROSE = "Osmosis moves water across a membrane, from the weaker solution to the stronger."
LAB, FILM = "https://phet.colorado.edu/sims/osmosis", "https://www.youtube.com/watch?v=abcdefghijk"
FRAMES = (
    f'<iframe title="Membrane lab" src="{LAB}"></iframe>\n\n'
    '<iframe src="//www.youtube.com/embed/abcdefghijk?rel=0"/>\n\n'
    '<iframe src="javascript:alert(1)"></iframe>\n\n'
    '<iframe src="https://count.example/p" width="1"></iframe>\n\n'
)
LINKS = (
    '<p>Watch <a href="https://films.example/eggs">eggs swell in water</a> at home.</p>\n\n'
    '<p>It was measured by <a href="https://journal.example/1">Pfeffer (1877)</a> first.</p>\n\n'
    '<p>This video is under <a href="https://creativecommons.org/licenses/by/4.0">CC</a>.</p>\n\n'
    '<p>Watch <a href="javascript:alert(1)">this film of cells</a> as well.</p>\n\n'
)
PAGE = f"<html><body><h1>Osmosis</h1><p>{PROSE}</p>{FRAMES}{LINKS}</body></html>"
MODULE = f"""<document xmlns="http://cnx.rice.edu/cnxml"><title>Osmosis</title><content>
<para id="a">{PROSE}</para>
<note id="b" class="interactive"><title>Membrane lab</title><para id="c">Move the salt.</para>
<media alt="x"><iframe src="{LAB}"/></media></note>
<media alt="x"><iframe src="https://www.youtube.com/embed/abcdefghijk"/></media>
<para id="d">Watch <link url="https://films.example/eggs">eggs swell in water</link> at home.
<footnote>Watch <link url="https://journal.example/1">the lecture</link>.</footnote></para>
</content></document>"""


def write(folder, name):
    path = folder / name
    if name.endswith(".epub"):
        with zipfile.ZipFile(path, "w") as epub:
            epub.writestr("mimetype", "application/epub+zip")
            root = '<rootfiles><rootfile full-path="p.opf"/></rootfiles>'
            epub.writestr("META-INF/container.xml", f"<container>{root}</container>")
            item = '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>'
            spine = '<spine><itemref idref="a"/></spine>'
            epub.writestr("p.opf", f"<package><manifest>{item}</manifest>{spine}</package>")
            epub.writestr("a.xhtml", PAGE)
        return path
    markdown = f"# Osmosis\n\n{PROSE}\n\n{FRAMES}{LINKS}"
    path.write_text({".html": PAGE, ".md": markdown, ".cnxml": MODULE}[path.suffix], "utf-8")
    return path


@pytest.mark.parametrize("name", ["b.html", "b.epub", "b.md", "b.cnxml"])
def test_what_is_embedded_or_recommended_is_a_link_and_nothing_else_is(tmp_path, name):
    [section] = reread.read_book(write(tmp_path, name)).sections
    links = links_in(section)
    assert [link.url for link in links] == [LAB, FILM, "https://films.example/eggs"]
    assert (links[0].title, links[2].title) == ("Membrane lab", "eggs swell in water")
    assert section.passages[0].text == PROSE
    assert all(p.text and "<iframe" not in p.html for p in section.passages)


def test_links_are_offered_without_a_library_unless_the_teacher_removes_them(tmp_path):
    with Course.create(tmp_path / "c.reread", write(tmp_path, "b.md"), method="lexical") as course:
        [section] = course.content.sections
        first, *links = course.recommend(section=section, approved_only=True)
        assert (first.source, [item.rank for item in links]) == ("book", [2, 3, 4])
        assert "Watch eggs swell in water at home." in links[2].reasons[0]
        course.correct("remove", "reading", section, LAB)
        assert LAB not in [item.url for item in course.recommend(section=section)]


def test_a_sheet_has_the_link_nearest_to_a_gap(tmp_path):
    with Course.create(tmp_path / "c.reread", write(tmp_path, "b.md"), method="lexical") as course:
        [section] = course.content.sections
        asked = [Exercise(f"q{n}", f"Where does osmosis move water {n}?") for n in range(5)]
        course.add_questions(Bank("quiz", tuple(asked)))
        for question in asked:
            course.correct("pin", "link", question.id, section)
            course.record_answer(student="ada", exercise=question.id, score=0)
        [link] = [item for item in course.recommend(student="ada") if item.url]
        folder = course.report(tmp_path / "report").parent
    pages = "".join(path.read_text("utf-8") for path in folder.rglob("*.html"))
    assert link.url in pages.partition("For another explanation")[2]
