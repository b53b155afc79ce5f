"""The questions of an H5P package, wherever they stand in a quiz, a book, slides or a video."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from reread import limits
from reread.content import Bank, Exercise, Place
from reread.errors import InputError
from reread.formats.banks import kinds
from reread.formats.banks.collector import Collector
from reread.formats.banks.rich import Rich
from reread.formats.io.files import damaged
from reread.formats.io.source import Source
from reread.formats.markup.tex import escape
from reread.messages import Message

_CONTENT = "content/content.json"
_STARRED = re.compile(r"\*([^*]+)\*")
_ASKS_NOTHING = re.compile("(Advanced|Continuous)?Text|Image|Video|Audio|Link|Table|Shape|Nil")


class Json:
    """A value from a JSON file. Asking for what it doesn't have gives an empty value."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __getitem__(self, name: str) -> "Json":
        return Json(self.value.get(name) if isinstance(self.value, dict) else None)

    def __iter__(self) -> Iterator["Json"]:
        return map(Json, self.value if isinstance(self.value, list) else ())

    @property
    def text(self) -> str:
        text = self.value if isinstance(self.value, str) else ""
        return text.encode(errors="replace").decode()  # JSON can hold half a surrogate pair


class Content(NamedTuple):
    """One piece of content. `type` is its library's name, such as "MultiChoice"."""

    type: str
    params: Json
    id: str = ""


def read_bank(source: Source) -> Bank:
    found, place = Collector(source), Place(source.path.name)
    about = _load(source, "h5p.json")
    main = Content(_type(about["mainLibrary"]), _load(source, _CONTENT))
    reader = _Reader(source, found)

    def visit(content: Content, depth: int) -> None:
        limits.NESTING.check(depth, source.path)
        asked = list(reader.questions(content))
        for name, exercise in asked:
            found.add(
                exercise, [name], place, category=about["title"].text, feedback=exercise.feedback
            )
        inner = [] if asked else list(_contents(content.params))
        for each in inner:
            visit(each, depth + 1)
        is_frame = any(not _ASKS_NOTHING.fullmatch(each.type) for each in inner)
        if not (asked or is_frame or _ASKS_NOTHING.fullmatch(content.type)):
            why = Message("it holds no question of a type that Reread reads")
            found.skip(f"H5P.{content.type}", why, place)

    visit(main, 0)
    bank = found.bank()
    if not bank.exercises:
        raise InputError(
            Message(
                "{file} is H5P content ({type}) with no question of a type that Reread reads.",
                file=source.path,
                type=main.type[:60],
            )
        )
    return bank


def _load(source: Source, name: str) -> Json:
    try:
        return Json(json.loads(source.files.read(name)))
    except (ValueError, RecursionError):
        raise damaged(source.path) from None


def _type(library: Json) -> str:
    return library.text.partition(" ")[0].removeprefix("H5P.")


def _contents(params: Json) -> Iterator[Content]:
    """Yield the outermost pieces of content among some settings, in order."""
    waiting = [params.value]
    while waiting:
        node = Json(value := waiting.pop())
        if node["library"].text and node["params"].value is not None:
            yield Content(_type(node["library"]), node["params"], node["subContentId"].text)
        elif isinstance(value, dict | list):
            waiting += reversed(value.values() if isinstance(value, dict) else value)


class _Reader:
    def __init__(self, source: Source, found: Collector) -> None:
        self._files, self._pictures = source.files, found.pictures

    def questions(self, content: Content) -> Iterator[tuple[str, Exercise]]:
        """Yield each question of one piece of content, with its id if it has one."""
        params = content.params
        match content.type:
            case "SingleChoiceSet":
                for each in params["choices"]:
                    question = self._first_is_right(each["question"], each["answers"])
                    yield each["subContentId"].text, question
            case "Summary":
                for each in params["summaries"]:
                    question = self._first_is_right(params["intro"], each["summary"])
                    yield each["subContentId"].text, question
            case "Flashcards" | "Dialogcards":
                for card in (*params["cards"], *params["dialogs"]):
                    front = self._rich(card["text"].text + _picture(card["image"]))
                    yield "", kinds.card(front, self._rich(card["answer"].text).text)
            case _:
                if exercise := self._question(content.type, params):
                    yield content.id, exercise

    def _question(self, form: str, params: Json) -> Exercise | None:
        picture = _picture(params["media"]["type"]["params"]["file"])
        task = params["question"].text or params["taskDescription"].text or params["text"].text
        lead = f"{picture}<div>{task}</div>" if picture else task
        match form:
            case "MultiChoice":
                return self._multiple_choice(self._rich(lead), params)
            case "TrueFalse":
                return kinds.true_or_false(self._rich(lead), params["correct"].text != "false")
            case "Blanks":
                return self._blanks(lead, params)
            case "DragText":
                return self._dragged(lead, params)
            case "MarkTheWords":
                text = params["textField"].text
                words = [self._rich(word).text for word in _STARRED.findall(text)]
                shown = _STARRED.sub(r"\1", text)
                return kinds.unmarked(self._rich(f"{lead}<div>{shown}</div>"), words)
            case "SortParagraphs":
                in_order = [self._rich(each.text).text for each in params["paragraphs"]]
                return kinds.ordering(self._rich(lead), in_order)
            case "Essay":
                sample = self._rich(params["solution"]["sample"].text).text
                return kinds.unmarked(self._rich(lead), [sample])
        return None

    def _multiple_choice(self, stem: Rich, params: Json) -> Exercise:
        answers = list(params["answers"])
        options = [(self._rich(a["text"].text), float(a["correct"].value is True)) for a in answers]
        mode = params["behaviour"]["type"].text
        several = mode == "multi" or (mode != "single" and sum(right for _, right in options) > 1)
        answers.sort(key=lambda answer: answer["correct"].value is not True)
        said = (self._rich(a["tipsAndFeedback"]["chosenFeedback"].text).text for a in answers)
        return replace(kinds.chosen(stem, options, several=several), feedback=tuple(said))

    def _first_is_right(self, question: Json, answers: Json) -> Exercise:
        options = [(self._rich(each.text), float(at == 0)) for at, each in enumerate(answers)]
        return kinds.chosen(self._rich(question.text), sorted(options))  # hides which was first

    def _blanks(self, lead: str, params: Json) -> Exercise:
        """Read blanks written as *answer/other answer:tip*."""
        text = "".join(f"<div>{each.text}</div>" for each in params["questions"])
        case_counts = params["behaviour"]["caseSensitive"].value is not False
        blanks = []
        for starred in _STARRED.findall(text):
            answers = self._rich(starred).text.partition(":")[0].split("/")
            blank = kinds.typed(Rich(""), [kinds.literal(answer.strip()) for answer in answers])
            blanks.append(replace(blank, case_sensitive=case_counts))
        return kinds.cloze(self._rich(lead + _STARRED.sub(kinds.BLANK, text)), blanks)

    def _dragged(self, lead: str, params: Json) -> Exercise:
        """Read words to drag, each starred and perhaps followed by a tip or feedback."""

        def words(text: str) -> list[str]:
            starred = (re.split(r":|\\[+-]", each)[0] for each in _STARRED.findall(text))
            return [self._rich(word).text for word in starred]

        text = params["textField"].text
        offered = sorted({*words(text), *words(params["distractors"].text)})
        rows = [[(Rich(word), float(word == right)) for word in offered] for right in words(text)]
        shown = _STARRED.sub(kinds.BLANK, text).replace("\n", "<br>")
        blanks = [kinds.chosen(Rich(""), row) for row in rows]
        return kinds.cloze(self._rich(f"{lead}<div>{shown}</div>"), blanks)

    def _rich(self, html: str) -> Rich:
        return self._pictures.html(html, self._find)

    def _find(self, address: str) -> bytes | None:
        name = self._files.find(_CONTENT, address)
        return self._files.read(name) if name else None


def _picture(file: Json) -> str:
    path = file["path"].text.removesuffix("#tmp")
    return f'<img src="{escape(path)}">' if path else ""
