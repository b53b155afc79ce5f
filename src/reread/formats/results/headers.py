"""The names of the columns in people's own tables of results."""

import re

from reread.formats.tables.columns import Columns, bare
from reread.formats.tables.people import PERSON_COLUMNS

_QUESTION = "(questions?|exercises?|items?|problem|task|fråga|fråge|uppgifts?|fragen?|aufgaben?|q)"
MAXIMUM = (
    "max(imum|imal|imalt|imale)?(possible)?(points|pts|marks?|score|poäng|punkte|punktzahl|p)?"
    "|(points|marks|score|poäng|punkte)(possible|available|max)|mostpoints|outof|possible(points)?"
    "|fullmarks|möjligapoäng|(mögliche|erreichbare)punkte|höchstpunktzahl"
)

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
        "score": ("score|credit|fraction", "percent|procent|prozent"),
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
_TOTAL = re.compile(
    r"(?<![^\W_])(sub|del|zwischen|slut|prov)?(total[ts]?|sum|summ[ae]|gesamt|percent(age)?|procent"
    r"|prozent|average|mean|medel(värde)?|snitt|durchschnitt|grade|betyg|comments?"
    r"|kommentar(er?)?|bemerkung(en)?|anmerkung(en)?|feedback)"
    r"(score|points|marks|poäng|summ[ae]|punkte|punktzahl|note)?(?![^\W\d_])|[%Σ∑]",
    re.IGNORECASE,
)
_SLUG = re.compile(r"(?!.*(score|point|mark|correct|part|final|pct))[a-z\d]+([-_][a-z\d]{2,})+")
_ASIDE = re.compile(
    r"(final|raw|overall|earned|current)?(score|points|marks?|poäng|punkte|punktzahl|result|resultat|ergebnis)\d*"
    "|nr|no|tot|pct|rank|notes?|notenpunkte|remarks?|omdöme|anteckning(ar)?|notiz(en)?|level|nivå"
    "|pass(ed)?|godkänd|bestanden|gender|sex|kön|geschlecht|age|ålder|alter|year|årskurs|seat"
    "|teacher|lärare|lehrer|lehrkraft|status|state|absent|present|attendance|närvaro|frånvaro"
    "|anwesend|timetaken|duration|minutes|bonus|split|(n|number|antal)?(correct|rätt|incorrect)"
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
    """Whether a column holds a total, a grade, a comment or a fact about the student."""
    if is_wording(header) and not re.match(r"(total|summa|summe)\b[^?]*$", header, re.IGNORECASE):
        return False
    is_total = _TOTAL.search(header) and not _SLUG.fullmatch(header)  # total-energy is an id
    return bool(is_total or _ASIDE.fullmatch(bare(re.sub(r"\(.*", "", header))))
