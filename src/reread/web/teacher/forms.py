"""Forms that lose nothing: ask before what can't be undone, and save only what was edited."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse
from starlette.datastructures import UploadFile

from reread.errors import InputError, NotFoundError
from reread.formats.io.source import Source
from reread.messages import Message
from reread.receipts import Receipt
from reread.web.context import RequestContext
from reread.web.errors import Interruption
from reread.web.guards import Teacher
from reread.web.teacher.shared import address, render_page

router = APIRouter(prefix="/teach/replies")

_MOST_CARRIED = 700_000  # bytes, whose base 64 fits in a field of a form
_SHOWN = "was."  # starts the name of a hidden field that has a value as the page showed it


@router.get("/{name}")
def kept_reply(ctx: Teacher, name: str) -> Response:
    """Show the page that a form led to."""
    reply = Receipt(ctx.database, ctx.secret, name).reply()
    if reply is None or not reply.page:
        raise NotFoundError(
            Message("This page was kept for an hour at most. What you did on it still holds.")
        )
    return HTMLResponse(reply.page)


def ask_first(
    ctx: RequestContext, action: str, *consequences: str, back: str, sheet: Source | None = None
) -> None:
    """Stop and say what a form will do, unless the teacher has confirmed it.

    `action` is the heading and the button, and `back` the page to which Cancel leads. A page
    can't fill in a file's field, so it carries an uploaded `sheet` for `sent_sheet` to read.
    """
    if ctx.form.get("sure"):
        return
    fields = [pair for pair in ctx.form.multi_items() if pair[0] not in ("csrf", "once", "file")]
    if sheet:
        content = urlsafe_b64encode(sheet.data).decode()
        fields += [("file.name", sheet.path.name), ("file.content", content)]
    page = render_page(
        ctx,
        "confirm",
        action=action,
        consequences=consequences,
        fields=fields,
        back=address(ctx, back) if ctx.course else f"{ctx.root}/teach/{back}",
    )
    raise Interruption(page)


def sent_sheet(ctx: RequestContext) -> Source:
    """Give the small file in the field `file`, or the one that `ask_first` has carried on."""
    if isinstance(file := ctx.form.get("file"), UploadFile):
        name, data = file.filename, file.file.read(_MOST_CARRIED + 1)
    else:
        try:
            data = urlsafe_b64decode(str(ctx.form["file.content"]))
        except (KeyError, ValueError):
            raise HTTPException(400) from None
        name = str(ctx.form.get("file.name", ""))
    if len(data) > _MOST_CARRIED:
        problem = Message(
            "{file} has over {most:,} bytes. Save only the columns that are needed, as CSV.",
            file=name,
            most=_MOST_CARRIED,
        )
        raise InputError(problem)
    return Source(Path(name or "sheet"), data)


def is_edited(ctx: RequestContext, name: str) -> bool:
    """Tell whether a field was sent with another value than its page showed."""
    if name not in ctx.form:
        return False
    shown = ctx.form.get(_SHOWN + name)
    return shown is None or _tidy(shown) != _tidy(ctx.form[name])


def edited(ctx: RequestContext, name: str, stored: str, *, back: str) -> str:
    """Give a field's value if the teacher edited it, and else the one that is `stored` now.

    If it was also changed elsewhere since the page was loaded, this asks first.
    """
    if not is_edited(ctx, name):
        return stored
    sent, _ = str(ctx.form[name]), ctx.translator
    if _tidy(stored) not in (_tidy(ctx.form.get(_SHOWN + name, stored)), _tidy(sent)):
        warning = _("This was changed elsewhere after you opened the page. Yours would replace:")
        ask_first(ctx, _("Save mine"), warning, stored or "–", back=back)
    return sent


def edited_list(ctx: RequestContext, name: str, stored: Sequence[str]) -> list[str]:
    """Apply the additions to a repeated field, and the removals, to the list that is `stored`."""
    sent = [str(value) for value in ctx.form.getlist(name)]
    shown = ctx.form.getlist(_SHOWN + name) or stored
    kept = [value for value in stored if value in sent or value not in shown]
    return kept + [value for value in sent if value not in shown]


def _tidy(value: object) -> str:
    return str(value).replace("\r\n", "\n").strip()
