"""Make each of a teacher's forms safe to send twice.

A form carries a random `once` field. The first request with it does the work, and any repeat
waits for that one's reply. A reply that is a page is kept and redirected to (post-redirect-get),
so a reload or Back shows it again.
"""

import asyncio
from hashlib import file_digest, sha256

from fastapi import Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reread.receipts import Receipt, Reply
from reread.web.context import RequestContext
from reread.web.errors import Interruption

_POLL_SECONDS = 0.1


async def admit_once(ctx: RequestContext) -> None:
    """Let the first sending of a form through, and answer any other with its reply."""
    if not (ctx.account and ctx.is_teacher and "once" in ctx.form):
        return
    name = await run_in_threadpool(_fingerprint, str(ctx.request.url), ctx.form)
    receipt = Receipt(ctx.database, ctx.secret, name)
    while not await run_in_threadpool(receipt.claim, ctx.account.secret.key):
        if reply := await run_in_threadpool(receipt.reply):
            raise Interruption(_redirect(ctx, receipt, reply))
        await asyncio.sleep(_POLL_SECONDS)
    ctx.receipt = receipt


class ReplyKeeper:
    """Keeps the reply to each form that `admit_once` has let through."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            return await self.app(scope, receive, send)
        ctx: RequestContext = scope["state"]["ctx"]
        held: list[Message] = []

        async def hold(message: Message) -> None:
            if ctx.receipt:
                held.append(message)
            else:
                await send(message)

        reply = None
        try:
            await self.app(scope, receive, hold)
            reply = _reply_in(held) if held else None
        finally:
            if ctx.receipt and reply is None:
                await run_in_threadpool(ctx.receipt.release)
        if ctx.receipt and reply:
            await run_in_threadpool(ctx.receipt.keep, reply)
            return await _redirect(ctx, ctx.receipt, reply)(scope, receive, send)
        for message in held:
            await send(message)
        return None


def _reply_in(messages: list[Message]) -> Reply | None:
    """Read a redirect or a plain page. An error or a download is not kept."""
    start, *parts = messages
    headers = Headers(raw=start["headers"])
    if "set-cookie" in headers or "content-security-policy" in headers:
        return None
    if start["status"] == 303:
        return Reply(headers["location"], "")
    if start["status"] == 200 and headers.get("content-type", "").startswith("text/html"):
        return Reply("", b"".join(part["body"] for part in parts).decode())
    return None


def _redirect(ctx: RequestContext, receipt: Receipt, reply: Reply) -> Response:
    return ctx.redirect(reply.address or f"{ctx.root}/teach/replies/{receipt.name}")


def _fingerprint(address: str, form: FormData) -> str:
    """Hash all that was sent, so that a form which is changed after Back counts as new."""
    sent = [address]
    for name, value in form.multi_items():
        if isinstance(value, str):
            sent += [name, value]
        else:
            content = file_digest(value.file, "sha256").hexdigest()  # type: ignore[call-overload]
            value.file.seek(0)
            sent += [name, value.filename or "", content]
    return sha256(ascii(sent).encode()).hexdigest()[:32]
