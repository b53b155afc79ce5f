"""Mark a response against a question's key, as the LMS that the question came from would."""

import math
import re
import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase

from reread.content import Exercise, Key
from reread.formats.banks.choices import by_label, by_text

Response = str | Sequence["Response"]

_NUMBER = re.compile(
    r"([-+]?(?:\d[\d.,]*|[.,]\d+)(?:e[-+]?\d+)?)(?:/(\d+))?((?:[^\W\d]|[%°$€£]).*|)"
)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_TYPOGRAPHY = str.maketrans("’‘“”−–", "''\"\"--")


def why_unmarkable(exercise: Exercise) -> str:
    """Why no response to a question can be marked, or "" if one can."""
    if exercise.kind == "open":
        return "it needs a person to mark it"
    if exercise.kind in ("cloze", "matching"):
        reasons = map(why_unmarkable, exercise.parts) if exercise.parts else ["it has no parts"]
        return next(filter(None, reasons), "")
    if not exercise.answers:
        return "the bank gives no right answer"
    if exercise.kind == "numeric" and not any(_values(key.text) for key in _keys(exercise)):
        return "its answer is no number"
    return ""


def can_mark(exercise: Exercise) -> bool:
    return not why_unmarkable(exercise)


def mark(exercise: Exercise, response: Response) -> float | None:
    """A score from 0 to 1, or None if the question or this response to it can't be marked.

    A choice is given by its text or its letter. Several ticked choices, or an answer for each of
    the question's `parts`, are a list or are joined by " | ". No answer scores 0.
    """
    if not can_mark(exercise):
        return None
    if isinstance(response, str) and not response.strip():
        return 0.0
    if exercise.parts:
        score = _parts(exercise.parts, response)
    elif exercise.choices:
        score = _chosen(exercise, response)
    else:
        score = _typed(exercise, " ".join(_flat(response)))
    return None if score is None else min(max(round(score, 4), 0.0), 1.0)


def written(response: Response, joint: str = " | ") -> str:
    """A response as one text, as it is stored."""
    if isinstance(response, str):
        return response.strip()
    return joint.join(written(part, ", ") for part in response)


def _flat(response: Response) -> list[str]:
    if isinstance(response, str):
        return [response.strip()] if response.strip() else []
    return [text for item in response for text in _flat(item)]


def _keys(exercise: Exercise) -> Sequence[Key]:
    return exercise.keys or [Key(answer.replace("*", "\\*")) for answer in exercise.answers]


def _parts(parts: Sequence[Exercise], response: Response) -> float | None:
    if isinstance(response, str):
        response = response.split("|") if len(parts) > 1 else [response]
    if len(response) != len(parts):
        return None if _flat(response) else 0.0
    scores = [mark(part, given) for part, given in zip(parts, response, strict=True)]
    if None in scores:
        return None
    earned = sum((score or 0) * part.points for score, part in zip(scores, parts, strict=True))
    return earned / (sum(part.points for part in parts) or 1)


def _chosen(exercise: Exercise, response: Response) -> float | None:
    picked = set[str]()
    for given in _flat(response):
        found = by_text(given, exercise.choices)
        if not found and not any(map(str.isdigit, given)):  # a stray number is no position
            found = by_label(given, exercise.choices)
        if not found:
            return None
        picked.update(found)
    credits = {key.text: key.credit for key in exercise.keys}
    if exercise.kind != "multiple":
        credits = credits or dict.fromkeys(exercise.answers, 1.0)
        return credits.get(picked.pop(), 0.0) if len(picked) == 1 else 0.0
    if credits:
        total = sum(credits.get(choice, 0.0) for choice in picked)
        return 1.0 if total > 0.995 else total  # thirds are often written as 33.3%
    right = len(picked & set(exercise.answers))
    return (2 * right - len(picked)) / len(set(exercise.answers))


def _typed(exercise: Exercise, response: str) -> float:
    """The first key that matches decides, as in Moodle."""
    if exercise.kind == "truefalse":
        verdicts = [("t", "s", "w", "r"), ("f",)]
        side = next(v for v in verdicts if exercise.answers[0].lower().startswith(v))
        return float(response.lower().startswith(side))
    for key in _keys(exercise):
        if exercise.kind == "numeric":
            if _is_close(key, response):
                return key.credit
        elif _is_spelt(key, response, exercise.case_sensitive):
            return key.credit
    return 0.0


def _is_spelt(key: Key, response: str, case_sensitive: bool) -> bool:
    def plain(text: str) -> str:
        text = " ".join(unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).split())
        return text if case_sensitive else text.casefold()

    pattern = re.sub(r"\\(\*)|([?\[])", lambda m: f"[{m[1] or m[2]}]", plain(key.text))
    return fnmatchcase(plain(response), pattern) or fnmatchcase(plain(response), pattern + ".")


def _other_scale(*texts: str) -> bool:
    """Whether two quantities' units differ by a prefix, as km and m do."""
    first, second = (
        re.sub(r"^.*\d\s*(?=[^\W\d])|^.*", "", text.strip(), count=1) for text in texts
    )
    bases = [{unit, re.sub("^[kcmnµμMG](?=.)", "", unit)} for unit in (first, second)]
    return first.lower() != second.lower() and bool(bases[0] & bases[1])


def _is_close(key: Key, response: str) -> bool:
    return not _other_scale(key.text, response) and any(
        abs(given - right) <= key.tolerance + 1e-12 * max(abs(right), key.tolerance)
        for right in _values(key.text)[:1]
        for given in _values(response)
    )


def _values(text: str) -> list[float]:
    """What a typed number may mean: "1,500" is two things. A unit may follow."""
    text = "".join(text.translate(_TYPOGRAPHY).lower().split())
    found = _NUMBER.fullmatch(re.sub(r"[x×*·]10\^", "e", text))
    if not found:
        return []
    spellings = [found[1].replace(",", ".")]
    if _THOUSANDS.fullmatch(found[1]):
        spellings.append(found[1].replace(",", ""))
    values = []
    for spelling in spellings:
        try:
            values.append(float(spelling) / float(found[2] or 1))
        except (ValueError, ZeroDivisionError):
            continue
    if found[3] == "%":  # a spreadsheet keeps 15% as 0.15
        values += [value / 100 for value in values]
    return [value for value in values if math.isfinite(value)]
