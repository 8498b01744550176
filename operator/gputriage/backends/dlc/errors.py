"""Translates Alibaba Cloud's error replies into reasons.

The error code counts for more than the HTTP status, because a bad key comes as HTTP 404.
"""

import re

from gputriage import lazy_re
from gputriage.backends import wire
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason
from gputriage.transport.reply import Reply

_LONGEST_QUOTE = 2000
_BAD_CREDENTIALS = lazy_re.compile(
    r"InvalidAccessKey|AccessKeyDisabled|Signature(?!Nonce)|SecurityToken|AuthenticationFail"
)
_NO_PERMISSION = lazy_re.compile(r"Forbidden|NoPermission|AccessDenied|Unauthorized|NotAuthorized")
_ABSENT = lazy_re.compile(r"not ?(?:found|exist)|no such", re.IGNORECASE)
# The gateway's codes for an unknown API call. They do not mean that the job or quota is absent.
_NO_SUCH_CALL = lazy_re.compile(r"Invalid(?:Api|Action|Version|Url|Product|Region)", re.IGNORECASE)


class DeclinedError(UnreadableError):
    """The platform understood the call and said no. Asking again would not help."""


class ResourceNotFoundError(DeclinedError):
    """The platform itself says that the thing does not exist."""


def _field(reply: Reply, name: str) -> str:
    body = reply.json_or_none()
    value = wire.text(body, name) or wire.text(body, name.lower())
    return value if len(value) <= _LONGEST_QUOTE else ""


def is_throttled(reply: Reply) -> bool:
    return _field(reply, "Code").startswith("Throttling")


def retry_after(reply: Reply) -> float:
    milliseconds = wire.number(reply.headers.get("x-acs-retry-after"))
    return milliseconds / 1000 if milliseconds else reply.retry_after


def rejects_token(reply: Reply) -> bool:
    return not reply.ok and "SecurityToken" in _field(reply, "Code")


def describe(reply: Reply, call: str, *, quote: bool = True) -> str:
    code, message = _field(reply, "Code"), _field(reply, "Message") if quote else ""
    answer = f"{call} answered HTTP {reply.status} {code}".rstrip()
    return f"{answer}: {message}" if message else answer


def refusal(reply: Reply, call: str, ram_action: str) -> UnreadableError:
    code, answer = _field(reply, "Code"), describe(reply, call)
    if code.lower().startswith("invalidtimestamp"):
        theirs = f", which reads {date}" if (date := reply.headers.get("Date")) else ""
        return UnreadableError(
            Reason.AUTHENTICATION_FAILED,
            f"clock skew: this machine's clock is too far from Alibaba Cloud's{theirs} ({answer})",
        )
    if _BAD_CREDENTIALS.search(code) or (reply.status == 401 and not _NO_PERMISSION.search(code)):
        # The message repeats the signed headers, and with them the security token.
        answer = describe(reply, call, quote=False)
        return UnreadableError(
            Reason.AUTHENTICATION_FAILED, f"Alibaba Cloud rejected the credentials ({answer})"
        )
    if is_throttled(reply) or reply.status == 429:
        return UnreadableError(Reason.BACKEND_UNREACHABLE, f"PAI is throttling: {answer}")
    if _NO_PERMISSION.search(code) or (reply.status == 403 and code):
        return DeclinedError(
            Reason.PERMISSION_DENIED,
            f"the identity needs the RAM action {ram_action}, and a role in the workspace "
            f"({answer})",
        )
    if not 400 <= reply.status < 500:
        return UnreadableError(Reason.BACKEND_UNREACHABLE, answer)
    if code and not _NO_SUCH_CALL.match(code) and _ABSENT.search(answer):
        return ResourceNotFoundError(Reason.EVIDENCE_MISSING, answer)
    return DeclinedError(Reason.EVIDENCE_MISSING if code else Reason.BACKEND_UNREACHABLE, answer)
