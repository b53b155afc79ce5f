import io

import pytest
from PIL import Image, ImageDraw, ImageFont

from reread.content import Bank, Book, Exercise, Passage, Place, Section
from reread.formats import read_questions
from tests.web.test_reader import filled, read, url


@pytest.fixture
def phone(served, browser):
    page = browser.page
    page.set_viewport_size({"width": 390, "height": 760})
    page.goto(f"/sign-in#{served.codes['ada']}")
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Sign out").wait_for()
    return page


def lines(page, name):
    return [" ".join(found.text_content().split()) for found in page.find_class(name)]


def test_each_blank_has_its_number_and_its_mark(served):
    parts = [Exercise("", "", (), (word,), "short") for word in ("cell", "wall", "cell")]
    blanks = Exercise("b", "A ____ has a ____, as a ____ does.", kind="cloze", parts=tuple(parts))
    served.course.add_questions(Bank("more", (blanks,)))
    served.course.release(["b"])
    ada, address = served.client("ada"), url(served, "b")
    page = read(ada.post(address, data=filled(read(ada.get(address)), "cell", "", "door")))
    assert lines(page, "marked") == [
        "Blank 1 Right cell",
        "Blank 2 Not right",
        "Blank 3 Not right door",
    ]
    page = read(ada.post(address, data={"show_key": "true"}))
    assert lines(page, "key") == ["Blank 1 cell Blank 2 wall Blank 3 cell"]


@pytest.mark.parametrize(
    ("key", "shown"), [("*vector*", "vector"), ("unit*vector", "unit … vector"), (r"2\\*3", "2*3")]
)
def test_a_key_is_shown_without_its_wildcards(served, tmp_path, key, shown):
    (tmp_path / "bank.gift").write_text(f"::v::What has a direction? {{={key}}}")
    served.course.add_questions(read_questions(tmp_path / "bank.gift"))
    served.course.release(["v"])
    page = read(served.client("teacher").post(url(served, "v"), data={"part0": "mass"}))
    assert lines(page, "key") == [shown]


def test_a_released_question_that_is_not_in_the_book_can_be_reached(served):
    asked = Exercise("opera", "Who composed Aida?", ("Verdi", "Puccini"), ("Verdi",), "choice")
    served.course.add_questions(Bank("more", (asked,)))
    assert served.course.content.links["opera"][0].status == "not-in-book"
    ada = served.client("ada")
    assert "Aida" not in ada.get(f"{served.base}/questions").text
    served.course.release(["opera"])
    [address] = read(ada.get(served.base)).xpath("//a[.='Other questions']/@href")
    assert "Aida" in ada.get(address).text


def test_a_result_is_shown_again_only_after_a_try_in_the_reader(served):
    served.course.record_answer(student="ada", exercise="q04", score=0, response="wall")
    page = read(served.client("ada").get(url(served, "q04"), params={"result": 1}))
    assert not page.find_class("given") and not page.find_class("key")


def test_a_link_within_the_book_leads_to_its_passage(served):
    html = '<p><a href="../b/index.cnxml#fig">Figure 1.1</a> <a href="#gone">Table 1.1</a></p>'
    citing = Passage("p", "Figure 1.1", html=html, place=Place("a/index.cnxml"))
    cited = Passage("f", "A quokka", "figure", place=Place("b/index.cnxml", anchor="fig"))
    sections = Section("a", "Hopping", (citing,)), Section("b", "Quokkas", (cited,))
    served.course.add_book(Book("More", sections))
    ada = served.client("ada")
    [link] = read(ada.get(f"{served.base}/sections/a")).xpath("//*[@class='text']//a/@href")
    address, place = link.split("#")
    assert read(ada.get(address)).get_element_by_id(place).text_content() == "A quokka"


def test_a_mistyped_code_is_kept_and_a_card_works_in_an_open_tab(served, browser):
    page = browser.page
    page.goto("/sign-in")
    page.get_by_label("Your personal code").fill("ABCD")
    page.keyboard.press("Enter")
    page.get_by_role("alert").wait_for()
    assert page.get_by_label("Your personal code").input_value() == "ABCD"
    page.goto(f"/sign-in#{served.codes['ada']}")
    page.get_by_role("button", name="Sign in").click()
    assert page.get_by_role("button", name="Sign out").bounding_box()["y"] < 60


@pytest.mark.parametrize("start", ["sections/1.2", "reread"])
def test_there_is_a_way_back_to_the_question_and_its_result(served, phone, browser, start):
    served.course.release(["q07"])
    served.course.correct("pin", "link", "q07", "1.2")
    served.course.record_answer(student="ada", exercise="q07", score=0)
    phone.goto(f"{served.base}/{start}")
    question = phone.locator(".question", has_text="methylene blue on some cheek")
    question.get_by_label("To keep them alive").check()
    question.get_by_role("button", name="Check").click()
    question.get_by_role("link", name="Show it in 1.2").click()
    phone.get_by_role("link", name="Back to the question").wait_for()
    browser.check()
    phone.go_back()
    assert "To keep them alive" in question.locator(".given").inner_text()
    phone.go_forward()
    phone.get_by_role("link", name="Back to the question").click()
    assert "To keep them alive" in question.locator(".given").inner_text()


def test_reading_shows_in_the_contents_without_a_reload(served, phone):
    phone.clock.install()
    phone.goto(f"{served.base}/sections/1.1")
    phone.clock.run_for(60_000)
    phone.get_by_role("link", name="Reread", exact=True).click()
    phone.locator("tr", has_text="1.1").locator("progress:not(.none)").wait_for()


def test_a_pdfs_paragraph_wraps_at_the_size_of_the_text(served, phone, browser):
    picture, name = Image.new("RGB", (800, 60), "white"), "0123456789-1-1.png"
    for top in (2, 30):
        words = "  ".join(["group"] * 12)
        ImageDraw.Draw(picture).text((2, top), words, "black", ImageFont.load_default(20))
    picture.save(file := io.BytesIO(), "PNG")
    passage = Passage("p", "Groups", html=f'<p><img src="{name}" alt="Groups"></p>')
    book = Book("More", (Section("g", "Groups", (passage,)),), images={name: file.getvalue()})
    served.course.add_book(book)
    phone.goto(f"{served.base}/sections/g")
    phone.locator(".reflowed").wait_for()
    boxes = [word.bounding_box() for word in phone.locator(".reflowed span").all()]
    assert len(boxes) == 24
    assert all(box["width"] > 45 and box["x"] + box["width"] <= 390 for box in boxes)
    browser.check()
