"""The names of the columns in people's own tables of results."""

import re

from reread.formats.results.marks import split_maximum
from reread.formats.tables.columns import PERSON_COLUMNS, Columns, bare

_QUESTION = "(questions?|exercises?|items?|problem|task|fråga|fråge|uppgifts?|fragen?|aufgaben?|q)"
MAXIMUM = (
    "max(imum|imal|imalt|imale)?(possible)?(points|pts|marks?|score|poäng|punkte|punktzahl|p)?"
    "|(points|marks|score|poäng|punkte)(possible|available|max)|mostpoints|outof|possible(points)?"
    "|fullmarks|möjligapoäng|(mögliche|erreichbare)punkte|höchstpunktzahl"
)
ON_THE_PAPER = "on the paper"
"""The column in which Reread's own marks sheet quotes each question for the teacher."""

SITTING_COLUMNS = Columns(
    {
        **PERSON_COLUMNS.patterns,
        "date": ("(test|quiz|exam|prov)?(date|datum)|day|dag",),
        "time": (
            "timestamp|datetime|tidsstämpel|tidstämpel|zeitstempel|tidpunkt|zeitpunkt|horodateur",
            "(submitted|answered|completed|created)(at|on)?|(completion|submission)time|when|inlämnad",
            "time|tid|zeit|uhrzeit|klockslag|starttime|attemptstart",
        ),
        "quiz": ("(quiz|test|assignment|assessment|exam|prov|prüfung)(name|id|title)?",),
        "attempt": ("(attempt|try|försök|versuch)(nr|no|number)?",),
    }
)
WIDE_COLUMNS = Columns(
    {
        **SITTING_COLUMNS.patterns,
        "version": ("(key|test|exam|quiz|prov)?(version|variante?)",),
        "status": ("status|state",),
    }
)
LONG_COLUMNS = Columns(
    {
        **SITTING_COLUMNS.patterns,
        "exercise": (f"{_QUESTION}id", f"{_QUESTION}(nr|no|number|nummer|name)"),
        "question": (f"{_QUESTION}|övning|übung",),
        "text": (f"{_QUESTION}(text|stem)|prompt",),
        "correct": (
            "(is|was|answered)?correct(ly|ness)?|right|rätt|richtig|korrekt|rättfel|richtigfalsch",
            "result|resultat|ergebnis|outcome|success",
        ),
        "manual": ("manual(ly)?(graded)?(score|points)",),
        "total": ("total(score|points)?",),
        "key": ("(correct|right)answers?|(answer)?key|facit|rättsvar|richtigeantwort",),
        "score": ("(auto(graded)?)?score|credit|fraction", "percent|procent|prozent"),
        "points": (
            "(earned|erreichte)?(points|marks?|poäng|punkte|punktzahl)(earned|awarded)?",
            "grade|bewertung",
        ),
        "most": (MAXIMUM,),
        "response": ("(student|given)?(response|answer)|svar|antwort",),
        "concepts": ("concepts?|skills?(name|id)?|kcs?|begrepp|konzepte?|begriffe?",),
        "answer_id": ("(answer|response|transaction|source)id",),
        "ticked": ("answermatch",),
        "kind": ("kind",),
        "event": ("event(type)?",),
        "seconds": ("seconds",),
        "split": ("split",),
    }
)

_LABEL = re.compile(rf"({_QUESTION}|f|u|a|nr|no|uppg|aufg)?\d{{1,3}}[a-z]{{0,3}}\d?")
_SUM = (
    "(sub|del|zwischen|slut|prov)?(total[ts]?|sum|summ[ae]|gesamt|percent(age)?|procent|prozent"
    "|average|avg|mean|medel(värde)?|snitt|durchschnitt)(score|points|marks|poäng|summ[ae]|punkte|punktzahl)?"
)
_REMARK = (
    "grade|betyg|(gesamt)?note|comments?|kommentar(er?)?|bemerkung(en)?|anmerkung(en)?|feedback"
)
_TOTAL_WORD = re.compile(f"{_SUM}|{_REMARK}")
# Words that say which total it is, where any other word makes the header a question's name.
_QUALIFIER = re.compile(
    r"\d+|[a-hq]|[ivx]+|p|pts|points?|marks?|scores?|poäng|punkte|correct|rätt|out|of|av|von|in|i|max"
    "|part|section|page|del|teil|grand|final|overall|raw|scaled|weighted|current|unposted|letter"
    "|quiz|test|exam|prov|class|teachers?|s|possible|earned|time|lateness|questions|student|running"
)
_GRAND_TOTAL = re.compile(
    "(grand|overall|raw|quiz|test|exam|prov|slut|earned)?"
    "(total[ts]?|sum|summ[ae]|gesamt|score|points|pts|poäng|punkte|punktzahl|ergebnis|resultat)"
    "(score|points|marks|poäng|summ[ae]|punkte|punktzahl|earned)?"
)
# A form asks for these in its author's own words.
_ASKS_FOR = {
    "email": r"\b(your|school|student|din|deine) e-?(mail|post)|^e-?(mail|post)\w*( address)?\W*$",
    "id": r"\b(student|pupil|roll|index|registration) (id|number|no)\b",
    "first": r"\b(first name|förnamn|vorname)\b(?!.*(last|surname|efternamn|nachname))",
    "last": r"^(?!.*(first|för|vor)).*\b(last name|surname|efternamn|nachname)\b",
    "name": r"\b(your|full|students?'?s?|last|ditt|dein|ihr) (name|namn)\b(?! (of|for|på)\b)"
    r"|^(name|namn)\d?( and| och| und|\W*$| ?\()"
    r"|efternamn|nachname|\bheter du|\bhei(ß|ss)t du",
    "class": r"\b(your|din|deine) (class|period|klass|klasse)\b"
    r"|^(class|period|klass|klasse)\b(?! of)"
    r"|(class|period|klass|klasse) (are you|går du|bist du|gehst du)",
}
_ASIDE = re.compile(
    r"(final|raw|overall|earned|current)?(score|points|marks?|poäng|punkte|punktzahl|result|resultat|ergebnis)\d*"
    "|nr|no|tot|pct|rank|notes?|notenpunkte|remarks?|omdöme|anteckning(ar)?|notiz(en)?|level|nivå"
    "|pass(ed)?|godkänd|bestanden|gender|sex|kön|geschlecht|age|ålder|alter|year|årskurs|seat"
    "|teacher|lärare|lehrer|lehrkraft|absent|present|attendance|närvaro|frånvaro"
    "|anwesend|timetaken|duration|minutes|bonus|split|(n|num|number|antal)?(correct|rätt|incorrect)"
    "|(num|numberof)questions|quizcreated|dataexported|lastmodifiedtime|phone(number)?|mobile"
    "|availability|lastaccess"
    "|percentcorrect|submissionid|lateness|(view|submission)count"
    rf"|section|unnamed\d+|{MAXIMUM}"
)


def is_question_word(text: str) -> bool:
    return bool(re.fullmatch(f"{_QUESTION}(id|nr|no|number|nummer)?", bare(text)))


def is_label(text: str) -> bool:
    """Whether text numbers a question, as Q3, 2a and Uppgift 4 do."""
    return bool(_LABEL.fullmatch(bare(text)))


def numbers_questions(labels: list[str]) -> bool:
    """Whether labels such as Q1 or 2a can only be questions, as 1 and A1 could be students."""
    plain = rf"{_QUESTION}\d+[a-z]?|\d\d?[a-c]"
    return any(label.endswith("?") or re.fullmatch(plain, bare(label)) for label in labels)


def is_wording(text: str) -> bool:
    """Whether text is a question's own words rather than its id."""
    words = len(text.split())
    return text.endswith("?") or words > 3 or (words == 3 and text.endswith((".", ":")))


def is_aside(header: str) -> bool:
    """Whether a header names a total, a grade, a comment or a fact about the student."""
    label, most = split_maximum(header, implied=False)
    words = _words(label)
    named = [word for word in words if not _QUALIFIER.fullmatch(word)]
    if named and all(map(_TOTAL_WORD.fullmatch, named)):
        return True
    if is_wording(label):
        return False
    if re.search("[%Σ∑]", label) or (words and re.fullmatch(_REMARK, words[-1]) and most is None):
        return True
    is_fact = most is None and WIDE_COLUMNS.match(header)
    return bool(is_fact or _ASIDE.fullmatch(bare(re.sub(r"\(.*", "", label))))


def sounds_like_total(header: str) -> bool:
    """Whether only its cells can tell a column from a total, as with "Total energy"."""
    return not header.endswith("?") and any(map(_TOTAL_WORD.fullmatch, _words(header)))


def is_grand_total(header: str) -> bool:
    """Whether a header can only mean the total of all questions."""
    return bool(_GRAND_TOTAL.fullmatch(bare(split_maximum(header)[0])))


def may_be_total(header: str) -> bool:
    """Whether a column that is no question could be the marks' sum on some scale."""
    label = bare(split_maximum(header)[0])
    is_sum = re.search(
        f"{_SUM}|result|ergebnis|score|points|marks|correct|grade|poäng|punkte|rätt", label
    )
    return "%" in header or bool(is_sum and not re.search("max|possible|möjlig|möglich", label))


def asked_for(cells: list[str], places: dict[str, int]) -> dict[str, int]:
    """Add to `places` the columns in which a form asks who is answering."""
    places = dict(places)
    named = bool(places.keys() & {"name", "first", "student"})
    for kind, words in _ASKS_FOR.items():
        if kind not in places and not (named and kind in ("name", "first", "last")):
            taken = set(places.values())
            free = (i for i, cell in enumerate(cells) if i not in taken and len(cell) < 80)
            if (
                found := next((i for i in free if re.search(words, cells[i], re.I)), None)
            ) is not None:
                places[kind] = found
    return places


def _words(header: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"\(.*", "", header[:200]).lower())
