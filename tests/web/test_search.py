from lxml.html import fromstring

from reread.content import Book, Passage, Section

TABLE = "<table><tr><td>Quokka</td><td>3 kg</td></tr></table>"
OPENING = "Many animals live on the island, and each has its own way of getting about. "


def test_a_snippet_starts_at_the_match_and_keeps_its_maths_and_a_table_stays_one(served):
    prose = Passage("p", OPENING + "A quokka hops at $v^2 = 2as$ when it is startled.")
    table = Passage("t", "Quokka | 3 kg", "table", html=TABLE)
    sections = (Section("a", "Hopping", (prose,)), Section("b", "Masses", (table,)))
    served.course.add_book(Book("Animals", sections))
    reply = served.client("ada").get(f"{served.base}/search", params={"q": "quoka"})
    page = fromstring(reply.text)
    (snippet,) = page.xpath("//p[mark='quokka']")
    assert snippet.text == "… A " and snippet.xpath("math//msup")
    assert page.xpath("//main//table//td/text()") == ["Quokka", "3 kg"]
