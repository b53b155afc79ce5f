"""Rewrite the ways of writing maths that the MathML converter doesn't know as ones that it does."""

import re

_ENVIRONMENTS = {
    **dict.fromkeys(("aligned", "alignedat", "alignat", "flalign", "eqnarray"), "split"),
    **dict.fromkeys(("gathered", "gather", "multline", "multlined"), "matrix"),
    **dict.fromkeys(("dcases", "numcases"), "cases"),
    **{"psmallmatrix": "pmatrix", "bsmallmatrix": "bmatrix", "subarray": "array"},
    "tabular": "array",
}
_ENVIRONMENT = re.compile(
    rf"\\(begin|end)\{{({'|'.join(_ENVIRONMENTS)})\*?\}}(?:\[[tbc]\])?(?:(?<=at\}})\{{\d+\}})?"
)
_COLUMNS = re.compile(
    r"(\\begin\{array\})(?:\[[tbc]\])? ?\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*+)\}"
)
_DELIMITERS = {
    **dict.fromkeys(("lvert", "rvert", "vert"), "|"),
    **dict.fromkeys(("lVert", "rVert", "Vert", "|"), "‖"),
    **{"langle": "⟨", "rangle": "⟩", "lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉"},
}
_SIZED = re.compile(r"(\\[Bb]igg?[lrm]?) ?\\([a-zA-Z]+|.)")
_WORDS = re.compile(r"\\text(?:bf|it|tt|rm)?\{[^{}]*\}")
_REWRITES = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\\\\*? ?\[-?[\d.]+ ?[a-z]{2}\]", r"\\\\"),
        (r"\\(?:begin|end)\{(?:equation\*?|displaymath)\}", ""),
        (r"(\\begin\{(?:split|matrix)\}|\\\\) ?\[", r"\1{}["),
        (r"\\operatorname\*", r"\\operatorname"),
        (r"\\operatorname\{(?=\\)", r"{"),
        (r"\\tag\*?\{", r"\\qquad\\tag{"),
        (r"\\(?:textsc|textup|textnormal)\b", r"\\text"),
    )
)


def plain_tex(tex: str) -> str:
    if "\\" not in tex:
        return tex
    tex = _ENVIRONMENT.sub(lambda found: f"\\{found[1]}{{{_ENVIRONMENTS[found[2]]}}}", tex)
    tex = _COLUMNS.sub(_columns, tex)
    tex = _SIZED.sub(_sized, tex)
    for pattern, replacement in _REWRITES:
        tex = pattern.sub(replacement, tex)
    return _WORDS.sub(lambda found: re.sub(r"\\([_#$%&])", r"\1", found[0]), tex)


def _columns(found: re.Match[str]) -> str:
    """Keep only the alignments and rules of an array's columns."""
    columns = re.sub(r"\*\{(\d\d?)\}\{([^{}]{,9})\}", lambda m: int(m[1]) * m[2], found[2])
    columns = re.sub(r"\{(?:[^{}]|\{[^{}]*\})*\}", "", columns)
    return f"{found[1]}{{{re.sub('[^lcr|]', '', re.sub('[pmb]', 'l', columns))}}}"


def _sized(found: re.Match[str]) -> str:
    """Write a large delimiter as a sign, or else at its natural size."""
    sign = _DELIMITERS.get(found[2])
    return f"{found[1]}{sign}" if sign else f"\\{found[2]}"
