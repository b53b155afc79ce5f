"""The OpenID Connect exchange that starts every launch.

A login has a `proof`, which only the browser that began it is told. So a token that
someone else obtained signs nobody in here.
"""

import json
from collections.abc import Mapping
from hmac import compare_digest
from secrets import token_urlsafe
from typing import Any, NamedTuple

from httpx2 import URL
from joserfc import jwt
from joserfc.errors import ClaimError, ExpiredTokenError, JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry

from reread.lms.calls import Caller, LmsError, parsed
from reread.lms.claims import Launch
from reread.messages import Message
from reread.store import Database, lms
from reread.store.codec import storable
from reread.store.lms import Platform

_CLOCKS_APART = 60  # seconds


class Login(NamedTuple):
    platform: Platform
    state: str
    proof: str
    url: str


def begin(database: Database, asked: Mapping[str, str], own: str) -> Login:
    """Answer an LMS's request for a login. `own` is Reread's origin."""
    same = {"issuer": storable(asked.get("iss", ""))}
    same |= {"client_id": storable(asked["client_id"])} if asked.get("client_id") else {}
    found = lms.find_platforms(database, **same)
    if len(found) != 1 or "login_hint" not in asked:
        raise LmsError(
            Message(
                "Reread doesn't know this LMS ({names}). A teacher can add it on their course's "
                "LMS page.",
                names=", ".join(same.values())[:300],
            )
        )
    [platform], nonce, proof = found, token_urlsafe(24), token_urlsafe(24)
    kept = {"nonce": nonce, "proof": proof, "storage": asked.get("lti_storage_target", "")[:100]}
    state = lms.issue(database, "login", kept | {"platform": platform.key})
    request = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": f"{own}/lti/launch",
        "state": state,
        "nonce": nonce,
    } | {name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked}
    return Login(platform, state, proof, str(URL(platform.login_url).copy_merge_params(request)))


def platform_of(database: Database, ticket: Any) -> Platform:
    """The LMS that a login's or a launch's ticket names."""
    found = lms.find_platforms(database, key=ticket["platform"]) if ticket else []
    if not found:
        raise LmsError(
            Message("This launch has been used, or is too old. Open the link in the LMS again.")
        )
    return found[0]


class Pending(NamedTuple):
    """A login that awaits its proof. `storage` is the LMS's frame that keeps it, if any."""

    platform: Platform
    storage: str


def pending(database: Database, state: str, refusal: str = "") -> Pending:
    """Find the login that an LMS answers, without using it up. `refusal` is the LMS's error."""
    login = lms.peek(database, "login", state)
    platform = platform_of(database, login)
    if refusal:
        raise LmsError(Message("The LMS refused the login: {cause}", cause=refusal))
    return Pending(platform, login["storage"])


def finish(database: Database, state: str, proof: str, token: str) -> tuple[Platform, Launch]:
    """Use up a login, and check what the LMS answered."""
    login = lms.redeem(database, "login", state)
    platform = platform_of(database, login)
    if not compare_digest(storable(proof).encode(), login["proof"].encode()):
        raise LmsError(
            Message("This launch began in another browser. Open the link in the LMS again.")
        )
    launch = parsed(
        Launch, _verified(database, platform, token, login["nonce"]), Message("The launch")
    )
    if platform.deployments and launch.deployment not in platform.deployments.split():
        raise LmsError(
            Message(
                "Reread doesn't know the deployment {deployment}. The teacher who added this LMS "
                "can add it on their course's LMS page.",
                deployment=launch.deployment,
            )
        )
    if (launch.linking if launch.is_choosing else launch.link) is None:
        raise LmsError(Message("The launch names no link, and asks for none."))
    return platform, launch


def _verified(database: Database, platform: Platform, token: str, nonce: str) -> dict[str, Any]:
    with Caller(database) as caller:  # each time, so that a key which is withdrawn stops at once
        keys, _ = caller.call("GET", platform.keys_url)
    try:
        registry = JWSRegistry(algorithms=["RS256", "RS384", "RS512"], strict_check_header=False)
        claims = jwt.decode(
            token, KeySet.import_key_set(json.loads(keys)), registry=registry
        ).claims
    except (JoseError, ValueError, LookupError, TypeError, AttributeError):
        raise LmsError(
            Message("The launch is not signed by a key at {url}.", url=platform.keys_url)
        ) from None
    audience = claims.get("aud")
    try:
        jwt.JWTClaimsRegistry(
            leeway=_CLOCKS_APART,
            iss={"essential": True, "value": platform.issuer},
            aud={"essential": True, "value": platform.client_id},
            azp={
                "essential": isinstance(audience, list) and len(audience) > 1,
                "value": platform.client_id,
            },
            nonce={"essential": True, "value": nonce},
            exp={"essential": True},
            iat={"essential": True},
        ).validate(claims)
    except ExpiredTokenError:
        raise LmsError(
            Message("The launch has expired. Try again, and check both clocks.")
        ) from None
    except ClaimError as error:
        raise LmsError(
            Message("The launch is not meant for this login ({cause}).", cause=error.description)
        ) from None
    return dict(claims)
