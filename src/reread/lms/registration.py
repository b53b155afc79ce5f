"""Add an LMS, by hand or by LTI Dynamic Registration."""

from urllib.parse import urlsplit

from pydantic import BaseModel, Field

from reread.lms.calls import (
    RESULT_SCOPE,
    ROSTER_SCOPE,
    SCORE_SCOPE,
    SPEC,
    Caller,
    Id,
    LmsError,
    Text,
    origin,
    parsed,
)
from reread.messages import Message
from reread.store import Database, lms
from reread.store.codec import storable
from reread.store.lms import Platform

_TOOL = f"{SPEC}lti-tool-configuration"
_CANVAS = "https://canvas.instructure.com/lti/"


class _Configuration(BaseModel):
    issuer: Id
    authorization_endpoint: Text
    token_endpoint: Text
    jwks_uri: Text
    registration_endpoint: Text
    authorization_server: Text = ""


class _Deployed(BaseModel):
    deployment_id: Text = ""


class _Registered(_Deployed):
    client_id: Id
    tool: _Deployed = Field(default=_Deployed(), validation_alias=_TOOL)


def add(database: Database, platform: Platform) -> None:
    for url in (platform.issuer, platform.login_url, platform.token_url, platform.keys_url):
        origin(url)
    if not 0 < len(platform.client_id) <= 255 or len(platform.issuer) > 255:
        raise LmsError(Message("Give the issuer and the client ID as the LMS shows them."))
    if not lms.add_platform(database, platform._replace(deployments=_ids(platform.deployments))):
        raise LmsError(
            Message("This LMS is here already, with the same client ID. Connect a course to it.")
        )


def typed_in(teacher: int, *fields: str) -> Platform:
    """Make a platform from a form, whose fields are in the order of a platform's."""
    issuer, client, login, token, keys, deployments = (storable(text).strip() for text in fields)
    return Platform(teacher, issuer, client, login, token, keys, deployments)


def remove(database: Database, platform: Platform) -> None:
    if lms.find_contexts(database, platform=platform.key):
        raise LmsError(
            Message("Courses are connected to this LMS. Their teachers must disconnect them.")
        )
    lms.delete_platform(database, platform.key)


def change(database: Database, platform: Platform, deployments: str, sites: str) -> None:
    """Change an LMS's deployments and sites, but never the addresses that others have trusted."""
    origins = " ".join(map(origin, _ids(sites).split()))
    lms.change_platform(database, platform.key, _ids(deployments), origins)


def _ids(typed: str) -> str:
    return " ".join(storable(typed).replace(",", " ").split())


def invite(database: Database, teacher: int, own: str) -> str:
    """The address with which one LMS may register. `own` is Reread's origin."""
    return f"{own}/lti/register/{lms.issue(database, 'registration', {'teacher': teacher})}"


def register(database: Database, ticket: str, url: str, token: str, own: str) -> None:
    """Use up an invitation: read the LMS's configuration at `url`, and describe Reread to it."""
    gone = LmsError(
        Message("This address has been used, or is too old. Ask the teacher for a new one.")
    )
    if lms.peek(database, "registration", ticket) is None:
        raise gone
    if not url:
        raise LmsError(
            Message("Don't open this address yourself. Paste it into the LMS's settings.")
        )
    headers = {"Accept": "application/json"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    with Caller(database) as caller:
        found = parsed(_Configuration, caller.call("GET", url, headers=headers)[0], url)
        if not _speaks_for(url, found.issuer):
            raise LmsError(
                Message(
                    "{site} claims to be {issuer}. Add this LMS by hand.",
                    site=origin(url),
                    issuer=found.issuer,
                )
            )
        if (invitation := lms.redeem(database, "registration", ticket)) is None:
            raise gone
        reply, _ = caller.call("POST", found.registration_endpoint, headers=headers, json=tool(own))
    client = parsed(_Registered, reply, Message("The LMS's reply"))
    # Canvas names a bare host here, and takes its token address as the audience.
    audience = found.authorization_server if "://" in found.authorization_server else ""
    platform = Platform(
        invitation["teacher"],
        found.issuer,
        client.client_id,
        found.authorization_endpoint,
        found.token_endpoint,
        found.jwks_uri,
        client.tool.deployment_id or client.deployment_id,
        audience=audience,
    )
    add(database, platform)


def _speaks_for(url: str, issuer: str) -> bool:
    """Whether a site may claim this issuer. All of Instructure's Canvases share one."""
    hosted = (".instructure.com", ".canvaslms.com")
    own, claimed = origin(url), origin(issuer)
    return own == claimed or (own.endswith(hosted) and claimed.endswith(hosted))


def tool(own: str) -> dict[str, object]:
    """Describe Reread to an LMS, with the fewest scopes and claims that it needs."""
    launch = {"target_link_uri": f"{own}/lti/launch", "label": "Reread"}
    return {
        "application_type": "web",
        "client_name": "Reread",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": f"{own}/lti/login",
        "redirect_uris": [f"{own}/lti/launch"],
        "jwks_uri": f"{own}/lti/keys",
        "scope": f"{SCORE_SCOPE} {RESULT_SCOPE} {ROSTER_SCOPE}",
        _TOOL: {
            "domain": urlsplit(own).netloc,
            "target_link_uri": f"{own}/lti/launch",
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            f"{_CANVAS}privacy_level": "public",
            "messages": [
                launch | {"type": "LtiResourceLinkRequest", "placements": ["course_navigation"]},
                launch
                | {
                    "type": "LtiDeepLinkingRequest",
                    "placements": ["link_selection", "assignment_selection"],
                },
            ],
        },
    }
