"""Aiken, and numbered lists of questions in text or Word files."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from reread.content import Bank, Exercise, Key, Place
from reread.errors import InputError
from reread.formats.banks import kinds, moodle_text, paper
from reread.formats.banks.choices import are_choices, by_label, by_text, kind_of
from reread.formats.banks.collector import Collector, unmatched_answer
from reread.formats.banks.list_syntax import Item, Line, split_items
from reread.formats.banks.quantities import is_numeric_key
from reread.formats.banks.rich import Pictures, Rich
from reread.formats.banks.sniffing import NUMBER, OPTION, starts_as_list
from reread.formats.io.source import Source
from reread.formats.markup.tex import escape
from reread.messages import Message

_RIGHT = re.compile(r"(?:\s\*|✓|✔|(?i:\((?:correct|rätt|richtig)\)))$")
_BOLD = re.compile("<b>(.*?)</b>")
_PREAMBLE, _QUESTION = 250, 400  # characters that a sheet seldom has more of, above and in each
_IN_A_ROW = re.compile(r"\s(?=\*?\(?[a-hA-H][.)]\s)")


def read_bank(source: Source) -> Bank:
    found = Collector(source)
    is_word = source.container == "zip"
    lines = list(_word_lines(source, found.pictures) if is_word else _text_lines(source))
    items, unplaced = split_items(_spread(lines))
    items = [paper.take_points(item) for item in items]
    prose, lengths = 0, []
    is_sure = is_paper = any(item.label and paper.stated_points(item.lines) for item in items)
    for stem, item in (part for whole in items for part in _in_parts(whole, is_paper)):
        place = Place(source.path.name, item.line)
        if item.type == "category":
            continue
        exercise, has_key = _question(item, found.pictures)
        if stem:
            exercise = _under(_rich(stem, found.pictures), exercise)
        if not (item.label or item.type or exercise.choices or item.is_closed):
            why = Message("it has no number, choices or answer")
            found.skip(exercise.text, why, place)
            prose += len(exercise.text)
            continue
        lengths.append(len(exercise.text))
        is_sure |= bool(item.type or item.is_closed or exercise.choices or "?" in exercise.text)
        if not has_key:
            found.skipped.append(unmatched_answer(item.answer or "", place))
        solution = "\n".join(item.solution)
        found.add(
            exercise,
            [item.label],
            place,
            category=item.category,
            section=item.section,
            solution=solution,
            points=paper.stated_points(item.lines) or exercise.points,
        )
    is_wordy = prose > _PREAMBLE and prose + sum(lengths) > _QUESTION * len(lengths)
    if not lengths or (is_wordy and not is_sure):
        raise _no_list(source)
    for line in unplaced:
        why = Message("it is in the answer key, but names no question")
        found.skip(line.text, why, Place(source.path.name, line.number))
    return found.bank()


def _text_lines(source: Source) -> Iterator[Line]:
    is_code = False
    for number, text in enumerate(source.text.split("\n"), 1):
        is_code ^= text.startswith("```")
        heading = None if is_code else re.match(r"#{1,6} +(?=\S)", text)
        yield Line(number, text[heading.end() :] if heading else text, "", bool(heading))


def _word_lines(source: Source, pictures: Pictures) -> list[Line]:
    """Read a Word file as lines, numbered by paragraph. Nested numbers become letters."""
    from reread.formats.office.word import read_word

    file, lines, outermost = read_word(source), list[Line](), 99
    for number, block in enumerate(file.blocks, 1):
        rich = pictures.html(block.html, lambda name: file.images.get(file.picture(name)))
        label = block.label if block.label[:1].isalnum() or "(" in block.label else ""
        if digits := re.fullmatch(r"\(?(\d\d?)[.)]", label):
            outermost = min(outermost, block.depth)
            if block.depth > outermost and 0 < int(digits[1]) <= 26:
                label = chr(ord("a") + int(digits[1]) - 1) + ")"
        text = f"{label} {rich.text}".strip()
        lines.append(Line(number, ""))
        is_heading = bool(block.outline) or block.style.lower() == "title"
        runs = [block.html] if block.bold else _BOLD.findall(block.html.replace("</b><b>", ""))
        bold = tuple(part for run in runs for part in Pictures().html(run).text.split("\n"))
        if "<img" in rich.html or "<table" in rich.html or "<math" in rich.html:
            lines.append(Line(number, text, rich.html, is_heading, bold))
        else:
            lines += [Line(number, part, "", is_heading, bold) for part in text.split("\n")]
    if not starts_as_list([line.text for line in lines if line.text]):
        raise _no_list(source)
    return lines


def _no_list(source: Source) -> InputError:
    return InputError(
        Message(
            "{file} looks like a book, not questions. If the files are swapped, give the book "
            "first. Otherwise number the questions 1, 2, 3 and their choices a, b, c.",
            file=source.path,
        )
    )


def _spread(lines: list[Line]) -> Iterator[Line]:
    """Give each of the choices that were typed in a row a line of its own.

    The lines around tell a row from a choice such as "A. Susan B. Anthony".
    """
    expected = "a"
    following = iter([*(line for line in lines if line.text.strip()), Line(0, "")][1:])
    for line in lines:
        below = next(following) if line.text.strip() else line
        parts = [] if line.html else _IN_A_ROW.split(line.text.strip())
        letters = "".join(m[2].lower() for m in map(OPTION.match, parts) if m)
        next_ = OPTION.match(below.text)
        if (
            len(letters) >= max(2, len(parts) - 1)
            and letters in "abcdefgh"
            and letters[0] in ("a", expected)
            and (len(letters) == len(parts) or len(letters) > 2)
            and not (next_ and next_[2].lower() in letters)
        ):
            expected = chr(ord(letters[-1]) + 1)
            yield from (line._replace(text=part) for part in parts)
        else:
            expected = "a" if line.text.strip() else expected
            yield line


def _in_parts(item: Item, is_paper: bool) -> list[tuple[list[Line], Item]]:
    """Give each part of a question with the stem that they share, or else the question whole."""
    options = _parts(item)[1]
    is_keyed = bool(item.answer) or any(is_right for is_right, _ in options)
    stem, parts = paper.split_parts(
        item, has_choices=bool(options), is_keyed=is_keyed, is_paper=is_paper
    )
    return [(stem, part) for part in parts] or [([], item)]


def _under(stem: Rich, part: Exercise) -> Exercise:
    html = ""
    if stem.html or part.html:
        sides = (stem, Rich(part.text, part.html))
        html = "".join(side.html or f"<p>{escape(side.text)}</p>" for side in sides)
    return replace(part, text=f"{stem.text}\n{part.text}".strip(), html=html, instruction=stem.text)


def _question(item: Item, pictures: Pictures) -> tuple[Exercise, bool]:
    """The question, and whether the answer given for it could be understood."""
    lines, options = _parts(item)
    text = "\n".join(line.text for line in lines)
    if moodle_text.EMBEDDED.search(text):
        return moodle_text.embedded(text, pictures.guessed), True
    stem, answer = _rich(lines, pictures), (item.answer or "").strip()
    choices = [_rich(option, pictures) for _, option in options]
    texts = [choice.text for choice in choices]
    if item.type == "matching":
        return kinds.matching(stem, list(zip(choices, item.matches, strict=False))), True
    if not choices:
        return _without_choices(item.type, stem, answer), True
    right = (by_label(answer, texts) or by_text(answer, texts)) if answer else ()
    if not right and (letter := OPTION.match(answer + " ")):
        right = by_label(letter[2], texts)
    if item.type == "order":
        return kinds.ordering(stem, right or texts), bool(right) or not answer
    right = right or tuple(text for text, (star, _) in zip(texts, options, strict=True) if star)
    scored = [(choice, float(choice.text in right)) for choice in choices]
    return kinds.chosen(stem, scored, several=len(right) > 1), bool(right) or not answer


def _without_choices(form: str, stem: Rich, answer: str) -> Exercise:
    if form == "description":
        return kinds.description(stem)
    is_list = form and not is_numeric_key(answer)
    answers = [a.strip() for a in answer.split(",")] if is_list else [answer]
    kind = kind_of((), list(filter(None, answers)))
    if kind == "truefalse":
        return kinds.true_or_false(stem, answer[0].lower() != "f")
    if form == "essay" or (kind == "open" and form not in ("shortanswer", "numerical")):
        return kinds.unmarked(stem, [answer])
    numeric = form == "numerical" or (kind == "numeric" and not form)
    keys = [Key(a) if numeric else kinds.literal(a) for a in answers]
    return kinds.typed(stem, keys, numeric=numeric, exact=False)


def _parts(item: Item) -> tuple[list[Line], list[tuple[bool, list[Line]]]]:
    """The stem's lines, and each choice's lines with whether it is starred as right."""
    lines = item.lines
    fences = accumulate(line.text.startswith("```") for line in lines)
    labels = [
        None if n % 2 else OPTION.match(line.text) for n, line in zip(fences, lines, strict=True)
    ]
    firsts = [i for i, label in enumerate(labels) if i and label and label[2] in "aA"]
    if not firsts and (item.type or item.answer):
        labels = [
            label or NUMBER.match(line.text) for label, line in zip(labels, lines, strict=True)
        ]
        firsts = [i for i, label in enumerate(labels) if i and label][:1]
    if not firsts:
        return lines, []
    options: list[tuple[bool, list[Line]]] = []
    for label, line in zip(labels[firsts[-1] :], lines[firsts[-1] :], strict=True):
        if label:
            text, marked = _RIGHT.subn("", line.text[label.end() :].rstrip())
            html = re.sub(r"^((?:<[^<>]*>)*)" + re.escape(label[0].strip()), r"\1", line.html)
            option = line._replace(text=text, html=html)
            options.append((bool(marked) or "*" in label[0], [option]))
        else:
            options[-1][1].append(line)
    bold = [_is_bold(option[0]) for _, option in options]
    if not (item.answer or any(star for star, _ in options) or all(bold)):
        options = [(right, option) for right, (_, option) in zip(bold, options, strict=True)]
    is_letter = item.answer and len(item.answer) < 9
    is_keyed = item.type or is_letter or any(star for star, _ in options)
    if len(options) < 2 or not (is_keyed or are_choices([o[0].text for _, o in options])):
        return lines, []
    return lines[: firsts[-1]], options


def _is_bold(choice: Line) -> bool:
    """Whether all of a choice's text is bold, with or without its label."""
    bare = (run[label.end() :] for run in choice.bold if (label := OPTION.match(run)))
    return choice.text.strip() in (*choice.bold, *bare)


def _rich(lines: list[Line], pictures: Pictures) -> Rich:
    text = "\n".join(line.text.rstrip() for line in lines)
    if not any(line.html for line in lines):
        return pictures.guessed(text)
    return Rich(text.strip(), "".join(line.html or f"<p>{escape(line.text)}</p>" for line in lines))
