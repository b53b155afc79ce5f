"""What to tell a teacher when Moodle refuses. The site's own words are never repeated."""

import re
from urllib.parse import urlsplit

from reread.messages import Message
from reread.net import Reply
from reread.sources.errors import SourceError

_SWITCHED_OFF = {"enablewsdescription", "servicenotavailable", "wsaccessuserdisabled"}
_NO_TOKEN_ALLOWED = {"cannotcreatetoken", "missingrequiredcapability", "usernotallowed", "noguest"}
_ACCOUNT_WAITS = {
    "forcepasswordchangenotice",
    "passwordisexpired",
    "restoredaccountresetpassword",
    "sitepolicynotagreed",
    "usernotconfirmed",
    "usernotfullysetup",
    "wsaccessuserexpired",
    "wsaccessusersuspended",
    "wsaccessuserunconfirmed",
}
NOT_PERMITTED = frozenset(
    {"nopermissions", "requireloginerror", "errorcoursecontextnotvalid", "noreviewattempt"}
)
_CONNECT_AGAIN = "Run `reread connect COURSE URL`."


class Refusal(SourceError):
    """An error that Moodle itself reported, under its `code`."""

    def __init__(self, site: str, code: str) -> None:
        self.code = code if re.fullmatch(r"[a-z_]{1,40}", code) else "error"
        super().__init__(_message(site, self.code))


def token_page(site: str) -> str:
    """The page that gives a token to a teacher who signs in through a browser."""
    return f"{site}/admin/tool/mobile/launch.php?service=moodle_mobile_app&passport=1&confirmed=1"


def switched_off(site: str) -> Message:
    return Message(
        "{site} has its web service for the mobile app switched off. Ask its administrator to "
        "turn on “Enable web services for mobile devices”, or add Moodle’s reports as files.",
        site=site,
    )


def not_permitted(site: str) -> Message:
    return Message(
        "This account may not see the course’s quiz results on {site}. Connect as one of the "
        "course’s teachers.",
        site=site,
    )


def not_understood(site: str, reply: Reply | None = None) -> SourceError:
    """Explain a reply that is not the web service's."""
    if reply and 300 <= reply.status < 400:
        problem = Message(
            "{site} redirects to {other}, and a sign-in is never sent on. If the site has moved, "
            "connect to its new address. If that is a page for single sign-on, ask the site’s "
            "administrator to let the mobile app through.",
            site=site,
            other=_origin(reply.headers.get("location", "")) or Message("another page"),
        )
    elif reply and reply.status == 403 and not reply.data.strip():
        problem = switched_off(site)
    else:
        problem = Message(
            "{site} did not answer as Moodle’s web service does (HTTP {status}). Check that this "
            "is the address of Moodle’s front page, or try again later.",
            site=site,
            status=reply.status if reply else 200,
        )
    return SourceError(problem)


def _origin(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return f"{parts.scheme}://{parts.hostname}" if parts.hostname else ""


def _message(site: str, code: str) -> Message:
    if code == "invalidlogin":
        return Message(
            "{site} did not accept this user name and password. If you use single sign-on there, "
            "give a token instead: open {page} in a private window, sign in, and copy the address "
            "of the link that opens the app.",
            site=site,
            page=token_page(site),
        ).with_hint("Paste it after `reread connect COURSE URL --token`.")
    if code == "invalidtoken":
        return Message(
            "The token for {site} has expired or is not valid. Connect again.", site=site
        ).with_hint(_CONNECT_AGAIN)
    if code == "accessexception":
        return Message(
            "{site} refused the token. It has probably expired, so connect again. If that fails, "
            "ask the site’s administrator whether the web service for the mobile app is on.",
            site=site,
        ).with_hint(_CONNECT_AGAIN)
    if code in _SWITCHED_OFF:
        return switched_off(site)
    if code in NOT_PERMITTED:
        return not_permitted(site)
    if code in _NO_TOKEN_ALLOWED:
        return Message(
            "{site} gives this account no token. Ask its administrator for one for the mobile "
            "app’s web service, or add Moodle’s reports as files.",
            site=site,
        )
    if code in _ACCOUNT_WAITS:
        return Message(
            "Your account on {site} needs attention ({code}). Sign in there in a browser, do what "
            "it asks, and try again.",
            site=site,
            code=code,
        )
    if code == "sitemaintenance":
        return Message("{site} is closed for maintenance. Try again later.", site=site)
    if code == "requirecorrectaccess":
        return Message(
            "{site} goes by another address. Give the one that your browser shows for it.",
            site=site,
        )
    return Message(
        "{site} failed with the error {code}. Try again later, and tell its administrator if "
        "this goes on.",
        site=site,
        code=code,
    )
