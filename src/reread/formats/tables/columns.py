"""The names that people give to columns, mostly in English, Swedish and German."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cached_property

# What follows a column's name: anything in brackets, and the advice in Kahoot's template.
_REMARK = re.compile(r"\(.*\)\s*$|\s[-–]\s(?:max \d+ characters|choose at least one)\s*$")


def bare(header: str) -> str:
    """A header without its letter case, spaces and punctuation."""
    name = unicodedata.normalize("NFKC", header).casefold().strip()
    return "nr" if name == "#" else name if name.isalnum() else re.sub(r"[\W_]+", "", name)


class Columns:
    """Maps headers to columns. Where several headers fit, the column's earlier pattern wins."""

    def __init__(self, patterns: Mapping[str, tuple[str, ...]], required: str = "") -> None:
        self.patterns = patterns
        self.required = required
        self._ranks = [(name, i) for name, each in patterns.items() for i in range(len(each))]

    @cached_property
    def _any(self) -> re.Pattern[str]:
        patterns = (self.patterns[name][rank] for name, rank in self._ranks)
        return re.compile("|".join(f"(?P<n{i}>{pattern})" for i, pattern in enumerate(patterns)))

    def match(self, header: str) -> tuple[str, int] | None:
        """The column that a header names and how good a name it is (0 is best)."""
        if len(header) > 60:
            return None
        found = self._any.fullmatch(bare(_REMARK.sub("", header)))
        return self._ranks[int(found.lastgroup[1:])] if found and found.lastgroup else None

    def places(self, headers: list[str]) -> dict[str, int]:
        """For each column, the position of the first header that names it best."""
        return {column: positions[0] for column, positions in self.locate(headers).items()}

    def locate(self, headers: list[str]) -> dict[str, list[int]]:
        """For each column, the positions of the headers that name it best."""
        hits = {header: self.match(header) for header in set(headers)}  # rows of marks repeat
        found = [(*hit, i) for i, header in enumerate(headers) if (hit := hits[header])]
        best: dict[str, int] = {}
        places: dict[str, list[int]] = {}
        for column, rank, position in sorted(found):
            if best.setdefault(column, rank) == rank:
                places.setdefault(column, []).append(position)
        return places


_WHO = (
    "(students?|pupils?|learner|user|participant|candidate|child|elev|elever|elevens|studenter"
    "|deltagare|användare?|schüler(in|innen)?|sus|teilnehmer(in)?|studierender?|lernender?)"
)
_NAME = "(names?|namn)"

PERSON_COLUMNS = Columns(
    {
        "id": (
            f"(anon)?{_WHO}(id|number|nr|no|nummer|code|kod)|matrikel(nummer|nr)|zipgradeid",
            "id",
            "id(number|nummer)|sis(user)?id|sid|orgdefinedid",
            "(roll|reg|registration|admission|enroll?ment|matric(ulation)?|index)(no|nr|number|id)"
            "|roll|matrikel|(school|university|campus|net|person)id|upn",
        ),
        "external": ("(external|custom|integration)(id|ref)",),
        "login": ("username|(sis)?login(id)?|användarnamn|benutzername|anmeldename",),
        "student": (_WHO,),
        "name": (
            f"({_WHO}|full|display|fullständigt|vollständiger)?{_NAME}|{_NAME}ofstudent|nom",
            "nombre(completo)?|nome(completo)?|naam|navn|nimi",
            "(whatis|enter)?your(full)?name|dittnamn|vadheterdu|deinname|wieheisstdu",
        ),
        "first": (
            f"{_WHO}?(first|given|fore)name|first|förnamn|vorname|rufname|prénom"
            "|voornaam|fornavn|etunimi|imię",
        ),
        "last": (
            f"{_WHO}?(last|family|sur)name|last|efternamn|nachname|familienname|nomdefamille"
            "|apellidos?|cognome|sobrenome|achternaam|e[ft]ternavn|sukunimi|nazwisko",
        ),
        "email": (f"{_WHO}?(e?mail|epost|mejl)(address|adresse?)?|adresse(e?mail|decourriel)",),
        "class": (
            "(quiz)?class(name|room)?|klass|klasse|homeroom",
            "groups?|grupp(er)?|gruppen?|lerngruppe|period|form|cohort",
            "sectionnames?",
        ),
        "aliases": ("alias(es)?",),
    }
)

_QUESTION = "(question|exercise|item|fråge?|fråga|uppgifts?|fragen?|aufgaben?|q)"
_LABEL = r"([a-j]|\d\d?)"

QUESTION_COLUMNS = Columns(
    {
        "id": ("id", f"{_QUESTION}id", f"{_QUESTION}?(nr|no|number|nummer)"),
        "question": (
            "questions?|fråga|frågor|fragen?",
            "question(text|stem|body)|frågetext|fragen?text|fragestellung|aufgabentext",
            "stem|prompt|exercise|problem|uppgift|aufgabe",
            "text",
            "preguntas?|perguntas?|questão|enunciado|énoncé|domanda|vraag|spørsmål|вопрос",
        ),
        "choices": (
            "(answer)?(choices|options)|alternatives|(svars)?alternativ"
            "|(antwort)?optionen|antwortmöglichkeiten|auswahl",
            "answers|antworten",
        ),
        "choice": (
            "((answer)?(choice|option)|answer|alternative|(svars)?alternativ|alt|svar"
            f"|antwort(option|möglichkeit)?){_LABEL}|[a-j]|choice|option"
            f"|(opt|opci[oó]n|op[cç][aã]o|opzione|alternativa|choix|r[eé]ponse|respuesta){_LABEL}",
        ),
        "distractor": (
            f"(distractor|distraktor|(wrong|incorrect)(answer)?|felsvar|falscheantwort){_LABEL}?",
        ),
        "answer": (
            "(correct|right)(answers?|option|choice)|answerkey|rättsvar|facit|richtigeantwort",
            "answer|svar|antwort",
            "correct|key|rätt|richtig|lösung",
            "ans|correct(ans|opt|letter)|(respuesta|resposta|risposta)?corre[ct]?ta"
            "|respuesta|resposta|risposta|(bonne)?r[eé]ponse(correcte)?|antwoord|ответ",
        ),
        "passage_id": ("passageid",),
        "solution": (
            "solution|explanation|lösning|förklaring|lösungsweg|erklärung",
            "(general)?feedback|rationale|återkoppling|rückmeldung",
        ),
        "category": ("category|topic|kategori|kategorie|thema",),
        "section": ("section|avsnitt|abschnitt",),
    },
    required="question",
)
