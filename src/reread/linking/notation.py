"""Split the formulas and the code in a text into tokens, so that they can be matched by shape.

A formula gives the same tokens whether it is written in LaTeX, with Unicode's signs, or in the
plain text of a PDF. Its shape is those tokens with numbers and variables abstracted, and shapes
are compared by their n-grams, in the manner of Tangent-L's symbol pairs (Fraser, Kane and Tompa,
2018).
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from reread.formats.markup.tex import MATHS

NUMBER, DECIMAL, VARIABLE, STRING = "<n>", "<d>", "<v>", "<s>"
"""What a whole number, a decimal, a variable and a string are in a shape."""
BOUNDARY = "<|>"
"""Stands before and after each formula, and each line of code."""


class Notation(NamedTuple):
    """The formulas or the code of one text, with `BOUNDARY` between them.

    `tokens` and `shape` are equally long. `characters` is how much of the text they take up.
    """

    tokens: list[str]
    shape: list[str]
    characters: int


_FUNCTIONS = "arcsin|arccos|arctan|sinh|cosh|tanh|sin|sen|cos|tan|cot|sec|csc|ln|log|exp|lim"
_SIGNS = {
    "-": "− –", "*": r"· ⋅ ∙ × \cdot \times", "÷": r"\div", "±": r"\pm", "=": r"≈ \approx",
    "≤": r"<= \le \leq", "≥": r">= \ge \geq", "≠": r"\ne \neq", "<": r"\lt", ">": r"\gt",
    "√": r"\sqrt", "∫": r"\int", "∑": r"\sum", "∞": r"\infty", "→": r"\to \rightarrow",
    "'": r"′ ’ \prime", "|": r"\vert \lvert \rvert \mid", "%": r"\%", "$": r"\$", "∂": r"\partial",
    "°": r"º \circ \degree", "∪": r"\cup", "∩": r"\cap", "∈": r"\in", "π": r"\pi",
    "θ": r"\theta", "Δ": r"\Delta", "δ": r"\delta", "ε": r"\epsilon \varepsilon", "μ": r"\mu",
    "α": r"\alpha", "β": r"\beta", "γ": r"\gamma", "λ": r"\lambda", "ρ": r"\rho", "σ": r"\sigma",
    "τ": r"\tau", "φ": r"\phi \varphi", "ω": r"\omega", "Ω": r"\Omega", "sin": "sen",
    BOUNDARY: r"\\ &",
}  # fmt: skip
_CANONICAL = {written: sign for sign, ways in _SIGNS.items() for written in ways.split()}

_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
_FRACTION = re.compile(rf"\\[dt]?frac\s*{_GROUP}\s*{_GROUP}")
_NUMBER_AS_TEXT = re.compile(r"\\text\{\s*(\d[\d.,]*)[^{}]*\}")
_LAYOUT = re.compile(
    r"\\(?:text\w*|mbox)\s*\{[^{}]*\}|\\(?:begin|end)\{\w+\*?\}|(?<!\\)\\[,;:! ]"
    r"|\\(?:left|right|[bB]igg?|q?quad|displaystyle|math[a-z]+|operatorname)(?![a-zA-Z])"
)
_FORMULA_TOKEN = re.compile(rf"\\[a-zA-Z]+|\\.|\d+(?:[.,]\d+)*|{_FUNCTIONS}|[<>]=|[^\s{{}}.]")
_SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹⁺⁻ⁿ]+")
_FLATTENED_POWER = re.compile(r"(?<=[a-zA-Z)])(?=\d)(?<!sin)(?<!cos)(?<!tan)(?<!ln)(?<!log)")

# In plain text, a formula is a run of such pieces that has an operator in it.
_OPERATOR = "=+<>≤≥≠≈±×÷·⋅√∫∑^−⁰¹²³⁴-⁹"
_PIECE = rf"(?:{_FUNCTIONS}|[^\W\d_]{{1,2}})(?![^\W\d_])|[\d{_OPERATOR}*/()\[\]|'′_-]|[.,](?=\d)"
_PLAIN_RUN = re.compile(rf"(?<![^\W\d_])(?:(?:{_PIECE}) ?)++")
_HAS_OPERATOR = re.compile(  # one class comes first, which makes the search several times faster
    rf"[{_OPERATOR}*/-](?:(?<=[{_OPERATOR}])|(?<=[\d)][*/])[\d(]|(?<=[\w)] [*/-]) [\d(])"
)
_SHORT_WORDS = re.compile(r"^(?:[a-zA-Z]{2} )+|(?: [a-zA-Z]{2}){1,4}$")

_FENCED = re.compile(r"```[^\n`]*\n(.*?)```|`([^`\n]+)`", re.DOTALL)
_CODE_LINE = re.compile(
    r"^[ \t]*(?:[\w.\[\], ]{1,40}(?<! is)\s[-+*/]?=\s.{1,80}|[\w.]+ ?\(.*\);?"
    r"|(?:def|class|for|while|if|elif|else|try|except)\b.*[:{]|(?:import|return)\b.{0,40})$",
    re.MULTILINE,
)
_CODE_TOKEN = re.compile(
    r"""\#\s.*|"[^"\n]*"|'[^'\n]*'|\d+\.\d+|\w+|[-+*/=<>!&|%:]=|//|\*\*|\+\+|&&|\|\||->|\n|\S"""
)
_KEYWORD_LIST = """and as assert async await bool boolean break case catch char class const continue
    def del do double elif else except extends false finally float for from function global if
    implements import in int interface is lambda let new none not null or pass private public raise
    return self static struct super switch this throw true try var void while with yield"""
_KEYWORDS = frozenset(_KEYWORD_LIST.split())


def notation(text: str, *, is_listing: bool = False) -> Notation:
    """Return a text's code, or its formulas if it has none."""
    found = code(text, is_listing=is_listing)
    return found if found.tokens else formulas(text)


def without_notation(text: str) -> str:
    """Return a text with one word in place of each piece of LaTeX or fenced code."""
    return _FENCED.sub(" code ", MATHS.sub(" formula ", text))


def formulas(text: str) -> Notation:
    """Return the formulas of a text: those between dollar signs, or else those in plain text."""
    found = [m["display"] or m["inline"] for m in MATHS.finditer(text)] if "$" in text else []
    if not found and _HAS_OPERATOR.search(text):
        found = [
            _FLATTENED_POWER.sub("^", _SHORT_WORDS.sub("", run.strip()))
            for run in _PLAIN_RUN.findall(text)
            if _HAS_OPERATOR.search(run)
        ]
    if not found:
        return Notation([], [], 0)
    joined = _linear(" & ".join(["", *(formula.rstrip(",.?; ") for formula in found), ""]))
    read = list(map(_formula_token, _FORMULA_TOKEN.findall(joined)))
    return _notation(read, sum(map(len, found)))


def code(text: str, *, is_listing: bool = False) -> Notation:
    """Return the code of a text: all of a listing, else what is fenced or looks like a statement.

    One lexer serves all languages, since books and banks seldom declare theirs. In the shape,
    keywords and the names of functions and attributes stay.
    """
    if is_listing:
        found = [text]
    elif "`" in text:
        found = [block or inline for block, inline in _FENCED.findall(text)]
    else:
        found = _CODE_LINE.findall(text) if "\n" in text else []
    if not found:
        return Notation([], [], 0)
    written = _CODE_TOKEN.findall("\n".join(["", *found, ""]))
    read = [
        _code_token(token, is_named=before == "." or after == "(")
        for before, token, after in zip(["", *written], written, [*written[1:], ""], strict=False)
        if not (token[0] == "#" and len(token) > 1)
    ]
    return _notation(read, sum(map(len, found)))


def ngrams(tokens: list[str], longest: int = 4) -> list[str]:
    """Return each run of up to `longest` tokens, as a term to count."""
    return [
        " ".join(tokens[start : start + length])
        for length in range(1, longest + 1)
        for start in range(len(tokens) - length + 1)
    ]


def _linear(formula: str) -> str:
    """Write a formula on one line, as it would be typed, without its layout and its words."""
    if not formula.isascii():
        formula = _SUPERSCRIPT.sub(r"^\g<0>", formula).replace("º", "°")
        formula = unicodedata.normalize("NFKC", formula).replace("⁄", "/")
    if "\\" in formula:
        formula = _LAYOUT.sub(" ", _NUMBER_AS_TEXT.sub(r"\1", formula))
        for _ in range(3):  # fractions within fractions
            formula = _FRACTION.sub(r"{\1}/{\2}", formula)
    return formula


@lru_cache(maxsize=20_000)
def _formula_token(written: str) -> tuple[str, str]:
    token = _CANONICAL.get(written) or written.removeprefix("\\")
    if token[0].isdigit():
        return token, NUMBER if token.isdigit() else DECIMAL
    is_variable = len(token) == 1 and token.isascii() and token.isalpha()
    return token, VARIABLE if is_variable else token


def _code_token(token: str, *, is_named: bool) -> tuple[str, str]:
    if token == "\n":
        return BOUNDARY, BOUNDARY
    if token[0] in "\"'" and len(token) > 1:
        return token.strip("\"'") or STRING, STRING
    if token[0].isdigit():
        return token, DECIMAL if "." in token else NUMBER
    is_variable = token.isidentifier() and not is_named and token.lower() not in _KEYWORDS
    return token, VARIABLE if is_variable else token


def _notation(read: list[tuple[str, str]], characters: int) -> Notation:
    """Part tokens from their shapes, and keep one boundary of several in a row."""
    kept = [
        pair
        for before, pair in zip([("", ""), *read], read, strict=False)
        if not before[1] == pair[1] == BOUNDARY
    ]
    return Notation([token for token, _ in kept], [shape for _, shape in kept], characters)
