"""What a reader of files tells a user is a `Message`, so that it can be translated."""

import ast

import pytest

from tests.messages.catalogues import SOURCE

PACKAGES = ("formats",)
CHECKED = {"InputError", "LimitError", "Skipped"}


def is_bare_text(node, names):
    """Whether an expression is a literal or formatted string, or a name that is given one."""
    match node:
        case ast.Constant(value=str(text)):
            return bool(text)
        case ast.JoinedStr(values=parts):
            return any(
                isinstance(p, ast.Constant) and any(map(str.isalpha, p.value)) for p in parts
            )
        case ast.BinOp(left=left, right=right) | ast.IfExp(body=left, orelse=right):
            return is_bare_text(left, names) or is_bare_text(right, names)
        case ast.BoolOp(values=values):
            return any(is_bare_text(value, names) for value in values)
        case ast.Call(func=ast.Attribute(value=owner, attr="format")):
            return is_bare_text(owner, names)
        case ast.Name(id=name):
            return any(is_bare_text(value, {}) for value in names.get(name, ()))
    return False


def assigned(statements):
    names = {}
    for node in statements:
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            names.setdefault(node.targets[0].id, []).append(node.value)
    return names


def lines_with_bare_text(code):
    module = ast.parse(code)
    constants = assigned(module.body)
    functions = [node for node in ast.walk(module) if isinstance(node, ast.FunctionDef)]
    scopes = [(module, {}), *((f, constants | assigned(ast.walk(f))) for f in functions)]
    return sorted(
        {
            call.lineno
            for scope, names in scopes
            for call in ast.walk(scope)
            if isinstance(call, ast.Call) and ast.unparse(call.func) in CHECKED
            for text in [*call.args[:2], *(keyword.value for keyword in call.keywords)]
            if is_bare_text(text, names)
        }
    )


@pytest.mark.parametrize("package", PACKAGES)
def test_errors_and_skipped_items_are_made_from_messages(package):
    found = [
        f"{path.relative_to(SOURCE)}:{line}"
        for path in sorted((SOURCE / package).rglob("*.py"))
        for line in lines_with_bare_text(path.read_text("utf-8"))
    ]
    assert found == []


@pytest.mark.parametrize(
    ("statement", "is_found"),
    [
        ('raise InputError("It is empty.")', True),
        ('raise InputError(f"{path} is empty.")', True),
        ('raise InputError(name + " is empty.")', True),
        ('why = "it is empty"; Skipped(name, why)', True),
        ('Skipped(title or "a question", why=reason)', True),
        ('raise InputError(Message("{file} is empty.", file=path))', False),
        ('Skipped(title[:60], Message("it is empty"), Place("a.md"))', False),
    ],
)
def test_the_check_tells_bare_text_from_messages(statement, is_found):
    assert bool(lines_with_bare_text(f"def read():\n    {statement}")) == is_found
