"""Finds credentials in URLs and connection strings."""

from collections.abc import Iterator

from gputriage import lazy_re
from gputriage.redaction import shapes
from gputriage.redaction.spans import Span

# A password may hold / and @, so it runs to the last @ that a host follows.
_USER_AND_PASSWORD = lazy_re.compile(
    r""":\\?/\\?/(?P<secret>(?P<user>[^\s/:"'\[\]]{0,256}+):(?P<password>(?:(?!://)[^\s"]){1,256}))@(?=[\w\[/])"""
)
# What follows the colon in registry:5000/image@sha256:... and in host:8080/users/@me.
_PORT_AND_PATH = lazy_re.compile(r"\d{1,5}(?:[/?,].*)?")
_TOKEN_AS_USER = lazy_re.compile(r"://(?P<secret>[^\s/@:]{16,512}+):?@")
_OTHERS = [
    lazy_re.compile(pattern)
    for pattern in (
        # Go's MySQL driver, and Oracle's.
        r"(?<![-\w.])[-\w.]{1,64}+:(?P<secret>\S{1,128})@(?:tcp|unix)\(",
        r"jdbc:oracle:\w{1,8}:\w{1,64}/(?P<secret>[^\s@]{1,128})@",
        r"[?&;](?i:sig|(?:x-[a-z]{2,8}-)?signature|key|code)=(?P<secret>[^\s&\"'<>]{12,})",
        # A URL that was cut before its @, so that the password stands where a port would.
        r"(?:https?|s3|redis|postgres(?:ql)?|mysql|mongodb|amqp)://[-\w.]{1,64}+:"
        r"(?!(?i:\w{0,16}port))(?P<secret>[A-Za-z][^\s/@\"']{5,128}+)(?![/@])",
        # Webhooks, whose address is the secret.
        r"hooks\.slack\.com/(?:services|workflows|triggers)/(?P<secret>[\w/]{10,})",
        r"(?:/api/webhooks/\d{1,24}|/bot/v2/hook|\.office\.com/webhookb2)/(?P<secret>[-\w@/]{10,})",
        r"/bot(?P<secret>\d{6,12}:[-\w]{30,})",
    )
]
_WITHOUT_SCHEME = lazy_re.compile(
    r"(?<![-\w.:/])[-\w.]{1,64}+:(?P<secret>[^\s@/:\"']{6,128}+)@(?!sha\d)[-\w]{1,63}[.:/]"
)
_SIGN = lazy_re.compile(r"@|://|[?&;]\w|hook|/bot")


def in_urls(line: str) -> Iterator[Span]:
    if not _SIGN.search(line):
        return
    for found in _USER_AND_PASSWORD.finditer(line):
        password = found["password"]
        if not (shapes.is_placeholder(password) or _is_a_port(password)):
            yield found.span("secret")
    for found in _TOKEN_AS_USER.finditer(line):
        if shapes.is_generated(found["secret"]):
            yield found.span("secret")
    for found in _WITHOUT_SCHEME.finditer(line):
        if shapes.could_be_a_password(found["secret"]):
            yield found.span("secret")
    for pattern in _OTHERS:
        yield from (found.span("secret") for found in pattern.finditer(line))


def _is_a_port(password: str) -> bool:
    rest = password.lstrip("0123456789")
    is_a_path = _PORT_AND_PATH.fullmatch(password) is not None and rest != ""
    return is_a_path and not shapes.is_random(rest)
