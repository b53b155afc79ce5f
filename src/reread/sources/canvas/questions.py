"""Read the questions of Canvas's Classic Quizzes, and students' responses to them."""

import re
from collections.abc import Callable
from dataclasses import replace
from html import unescape
from mimetypes import guess_extension

from reread.content import Exercise, Key
from reread.formats.banks import kinds
from reread.formats.banks.notes import without_notes
from reread.formats.banks.rich import Pictures, Rich, plain
from reread.net import Reply
from reread.sources.canvas.replies import Mark, Option, Question

_SOURCE = re.compile(r"""(<img\b[^<>]*?\ssrc=)(["'])([^"'<>]*)\2""", re.IGNORECASE)
_ONE_CHOICE = ("multiple_choice_question", "true_false_question")
_BLANKS = ("fill_in_multiple_blanks_question", "multiple_dropdowns_question")


class QuestionReader:
    """Reads one quiz's questions, and keeps the pictures that `download` gives for them."""

    def __init__(self, download: Callable[[str], Reply | None]) -> None:
        self.pictures = Pictures()
        self._download = download
        self._names: dict[str, str] = {}
        self._files: dict[str, bytes] = {}

    def exercise(self, question: Question, points: float) -> Exercise:
        """Build a question under Canvas's id for it, which its student analysis uses too."""
        solution = self._rich(question.neutral_comments_html, question.neutral_comments)
        return replace(
            self._of_its_kind(question),
            id=str(question.id),
            solution=solution.text,
            points=points or 1.0,
        )

    def _of_its_kind(self, question: Question) -> Exercise:
        stem, kind = self._rich(question.question_text), question.question_type
        if kind in _ONE_CHOICE or kind == "multiple_answers_question":
            return self._chosen(stem, question.answers, several=kind not in _ONE_CHOICE)
        if kind == "short_answer_question":
            return kinds.typed(stem, [kinds.literal(own.text) for own in question.answers])
        if kind == "numerical_question" and (keys := [*filter(None, map(_key, question.answers))]):
            return kinds.typed(stem, keys, numeric=True)
        if kind == "matching_question":
            pairs = [(self._shown(own), plain(own.right).text) for own in question.answers]
            return kinds.matching(stem, pairs, (plain(own.text).text for own in question.matches))
        if kind in _BLANKS and question.answers:
            return self._cloze(stem, question)
        return kinds.unmarked(stem)

    def _chosen(self, stem: Rich, options: list[Option], *, several: bool = False) -> Exercise:
        credited = [(self._shown(own), float(kinds.number(own.weight) == 100)) for own in options]
        return kinds.chosen(stem, credited, several=several)

    def _cloze(self, stem: Rich, question: Question) -> Exercise:
        blanks = {}
        for name in dict.fromkeys(option.blank_id for option in question.answers):
            own = [option for option in question.answers if option.blank_id == name]
            if question.question_type == "multiple_dropdowns_question":
                blanks[f"[{name}]"] = self._chosen(Rich(""), own)
            else:
                blanks[f"[{name}]"] = kinds.typed(Rich(""), [kinds.literal(o.text) for o in own])
        return kinds.named_blanks(stem, blanks)

    def response(self, question: Question, mark: Mark) -> str:
        """Write what a student answered as text."""
        kind, options = question.question_type, question.answers
        if kind in _ONE_CHOICE:
            return next((self._shown(own).text for own in options if own.id == mark.answer_id), "")
        if kind == "multiple_answers_question":
            ticked = (own for own in options if mark.part(f"answer_{own.id}") == "1")
            return " | ".join(self._shown(own).text for own in ticked)
        if kind == "matching_question":
            matches = {own.match_id: own.text for own in question.matches}
            return _joined([matches.get(mark.part(f"answer_{own.id}"), "") for own in options])
        if kind in _BLANKS:
            return _joined(_in_blanks(question, mark))
        text = str(mark.text) if isinstance(mark.text, str | int | float) else ""
        return Pictures().html(text).text if kind == "essay_question" else text.strip()

    def _shown(self, option: Option) -> Rich:
        return self._rich(option.html, option.text)

    def _rich(self, html: str, text: str = "") -> Rich:
        if not html:
            return plain(without_notes(text))
        named = _SOURCE.sub(self._with_file_name, without_notes(html))
        return self.pictures.html(named, self._files.get)

    def _with_file_name(self, image: re.Match[str]) -> str:
        """Canvas's addresses of files have no suffix, which a picture's name needs."""
        address = unescape(image[3])
        if address not in self._names:
            self._names[address] = ""
            reply = self._download(address)
            kind = reply.headers.get("content-type", "").partition(";")[0] if reply else ""
            if reply and kind.startswith("image/"):
                self._names[address] = f"{len(self._files)}{guess_extension(kind) or '.png'}"
                self._files[self._names[address]] = reply.data
        name = self._names[address]
        return f'{image[1]}"{name}"' if name else image[0]


def _key(option: Option) -> Key | None:
    if option.numerical_answer_type == "exact_answer" and option.exact:
        margin = kinds.number(option.margin.removesuffix("%"))
        if option.margin.endswith("%"):
            margin *= kinds.number(option.exact) / 100
        return Key(f"{kinds.number(option.exact):.12g}", tolerance=abs(margin))
    if option.numerical_answer_type == "precision_answer" and option.approximate:
        value, digits = kinds.number(option.approximate), int(kinds.number(option.precision, 10))
        exponent = int(f"{value:e}".partition("e")[2])
        return Key(f"{value:.12g}", tolerance=10.0 ** (exponent - max(digits, 1) + 1) / 2)
    if option.start and option.end:
        return kinds.between(kinds.number(option.start), kinds.number(option.end), 1.0)
    return None


def _in_blanks(question: Question, mark: Mark) -> list[str]:
    """A typed blank holds its text, and a dropdown the id of its choice."""
    names = dict.fromkeys(option.blank_id for option in question.answers)
    in_order = sorted(names, key=lambda name: question.question_text.find(f"[{name}]"))
    if question.question_type == "fill_in_multiple_blanks_question":
        return [mark.part(f"answer_for_{name}") for name in in_order]
    texts = {option.id: option.text for option in question.answers}
    return [texts.get(mark.part(f"answer_id_for_{name}"), "") for name in in_order]


def _joined(parts: list[str]) -> str:
    return " | ".join(parts) if any(parts) else ""
