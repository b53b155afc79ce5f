"""The names that people give to columns, in English, Swedish and German."""

import re
import unicodedata
from collections.abc import Mapping


class Columns:
    """Maps headers to columns. Where several headers fit, the column's earlier pattern wins."""

    def __init__(self, patterns: Mapping[str, tuple[str, ...]], required: str) -> None:
        self._patterns = patterns
        self.required = required

    def match(self, header: str) -> tuple[str, int] | None:
        """The column that a header names and how good a name it is (0 is best)."""
        if len(header) > 60:
            return None
        name = unicodedata.normalize("NFKC", header).casefold().strip()
        name = re.sub(r"\(.*\)$", "", name)
        name = "nr" if name == "#" else re.sub(r"[\W_]+", "", name)
        for column, patterns in self._patterns.items():
            for rank, pattern in enumerate(patterns):
                if re.fullmatch(pattern, name):
                    return column, rank
        return None

    def locate(self, headers: list[str]) -> dict[str, list[int]]:
        """For each column, the positions of the headers that name it best."""
        found = [(*hit, i) for i, header in enumerate(headers) if (hit := self.match(header))]
        best: dict[str, int] = {}
        places: dict[str, list[int]] = {}
        for column, rank, position in sorted(found):
            if best.setdefault(column, rank) == rank:
                places.setdefault(column, []).append(position)
        return places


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
        ),
        "choices": (
            "(answer)?(choices|options)|alternatives|(svars)?alternativ"
            "|(antwort)?optionen|antwortmöglichkeiten|auswahl",
            "answers|antworten",
        ),
        "choice": (
            "((answer)?(choice|option)|answer|alternative|(svars)?alternativ|alt|svar"
            f"|antwort(option|möglichkeit)?){_LABEL}|[a-j]|choice|option",
        ),
        "distractor": (
            f"(distractor|distraktor|(wrong|incorrect)(answer)?|felsvar|falscheantwort){_LABEL}?",
        ),
        "answer": (
            "(correct|right)(answers?|option|choice)|answerkey|rättsvar|facit|richtigeantwort",
            "answer|svar|antwort",
            "correct|key|rätt|richtig|lösung",
        ),
        "solution": ("solution|explanation|lösning|förklaring|lösungsweg|erklärung",),
        "category": ("category|topic|kategori|kategorie|thema",),
        "section": ("section|avsnitt|abschnitt",),
    },
    required="question",
)
