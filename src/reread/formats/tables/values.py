"""Numbers as people type them, and what they write where there is no number."""

import re

from reread.formats.tables.columns import bare

NUMBER = r"(?:\d{1,18}(?:[.,]\d{0,30})?|[.,]\d{1,30})"
POINTS = r"(?:p|pts?|points?|marks?|poäng|pkt|punkte?|be)\.?"

_PLAIN = re.compile(rf"[+-]?{NUMBER}(e[+-]?\d\d?)?")
_GROUPED = re.compile(r"[+-]?\d{1,3}([ ,.'’])\d{3}(?:\1\d{3}){0,4}(?!\1)(?:[.,]\d{1,30})?")
_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_PARTS = {"½": 0.5, "¼": 0.25, "¾": 0.75}
_NOT_MARKED = re.compile(
    "|na|nan|null|none|nil|missing|blank|skipped|omitted|unanswered|ungraded|pending|div0"
    "|not(yet)?(shown|asked|graded|marked|answered|attempted|submitted|taken|applicable)"
    "|(requires|needs)(grading|marking)|no(answer|response)|dns|dnf"
    "|(absent|frånv|sjuk|krank|abwesend).+|abs?|absent|away|sick|ill|ex|exc|excused|exempt"
    "|fr|frånv|frånvaro|frånvarande|borta|sjuk|ledig|saknas|obesvarad|kräver(bedömning|betyg.*)"
    "|(ännu)?(ej|inte)(ännu)?(rättad|bedömd|betygs?satt|besvarad|gjord|närvarande|visad)(än|ännu)?"
    "|abw|abwesend|fehlt|gefehlt|krank|(un)?entschuldigt|entsch|befreit|nb|ka|bewertungnotwendig"
    "|(noch|bisher)?nicht(bewertet|beantwortet|bearbeitet|teilgenommen|angezeigt|da)"
)


def narrow(text: str) -> str:
    """With full-width digits and brackets, as East Asian keyboards type them, made plain."""
    return text if text.isascii() else text.translate(_NARROW)


def number(text: str) -> float | None:
    """With a decimal point or comma. A lone separator is always taken as the decimal one."""
    text = " ".join(narrow(text).lower().replace("−", "-").split())
    if _PLAIN.fullmatch(text):
        return float(text.replace(",", "."))
    if grouped := _GROUPED.fullmatch(text):
        return float(text.replace(grouped[1], "").replace(",", "."))
    if part := re.fullmatch(r"(\d{0,3}) ?([½¼¾])", text):
        return int(part[1] or 0) + _PARTS[part[2]]
    return None


def as_id(text: str) -> str:
    """Programs that take a column of ids for numbers write 17 as 17.0."""
    return text[:-2] if text.endswith((".0", ",0")) and text[:-2].isdigit() else text


def points_of(text: str) -> tuple[float, float | None] | None:
    """The points in "2", "2 p", "2/3" or "50%", with their maximum where the text has one."""
    text = re.sub(rf"(?<=\d) ?{POINTS}$", "", narrow(text).lower().strip())
    if text.endswith("%"):
        text = text[:-1] + "/100"
    got, *rest = map(number, re.split("/| (?:out of|of|av|von) ", text, maxsplit=1))
    if got is None or rest == [None]:
        return None
    return got, rest[0] if rest else None


def says_no_mark(text: str) -> bool:
    """Whether a cell is a dash, or says absent, not shown, not yet graded or the like."""
    word = bare(text)
    if not word:
        return bool(re.fullmatch(r"[-–—−.?/_*\s]*", text))
    return bool(_NOT_MARKED.fullmatch(word))
