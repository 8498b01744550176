"""Finds secrets that need no name: those with a known prefix, and long random ones."""

import re
from collections.abc import Iterator

from gputriage import lazy_re
from gputriage.redaction import shapes
from gputriage.redaction.spans import Span

# Each issuer's prefixes. A body of 16 characters or more follows.
_PREFIXES = {
    "Hugging Face": "hf_ api_org_",
    "Weights & Biases": "wandb_v1_ local-",
    "NVIDIA": "nvapi-",
    "model APIs": "sk- sk_live_ sk_test_ rk_live_ gsk_ xai- pplx- r8_ lsv2_ tvly-",
    "GitHub": "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
    "GitLab": "glpat- gldt- glrt- glptt- glcbt- gloas-",
    "registries": "dckr_pat_ dckr_oat_ pypi- npm_ AKCp",
    "Slack": "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-",
    "Google": "AIza ya29. GOCSPX-",
    "Databricks": "dapi",
    "Vault": "hvs. hvb.",
    "Grafana": "glsa_ glc_",
    "others": "dop_v1_ pul- pnu_ sha256~ AGE-SECRET-KEY- SG. tskey-",
}
_ANY_PREFIX = "|".join(re.escape(each) for row in _PREFIXES.values() for each in row.split())
_PREFIXED = lazy_re.compile(
    rf"(?<![A-Za-z0-9])(?:{_ANY_PREFIX})(?P<body>[-\w]{{16,}}+(?:\.[-\w]{{16,}}+)*+)"
)
_UNBROKEN = lazy_re.compile(r"[A-Za-z0-9]{16,}")
_OF_FIXED_FORM = lazy_re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!----))*+"
    r"(?:-----END [A-Z0-9 ]{1,40}-----)?"
    # A JWT, and then the key ids and session tokens of AWS and Alibaba Cloud.
    r"|(?<![-\w])eyJ[-\w]{6,}+\.[-\w]{6,}+(?:\.[-\w]*+)?"
    r"|(?<![A-Za-z0-9])(?:(?:AKIA|ASIA)[A-Z0-9]{16}|LTAI[A-Za-z0-9]{12,30}|STS\.[A-Za-z0-9]{16,}"
    r"|CAIS[A-Za-z0-9+/=]{40,})"
)

_SHORTEST_RANDOM = 24
_LONGEST_EXAMINED = 256
_RUN = lazy_re.compile(rf"[-A-Za-z0-9_+/]{{{_SHORTEST_RANDOM},}}+(?:=++(?!\w))?")
_LONG_PART = lazy_re.compile(rf"[A-Za-z0-9]{{{_SHORTEST_RANDOM},}}")
_ID_LABEL = lazy_re.compile(
    r"(?:(?i:(?<![a-z])(?:u?u?ids?|sha\d*|md5|hash|digest|checksum|etag|commit|revision|rev|version"
    r"|fingerprint|nonce|trace|symbol|kernel|function|name|job|pod|logs?|exec|node|run|container"
    r"|project|namespace|image|model|bucket|volume|(?:request|host|trace|upload)id)(?:-2)?)"
    r"|[a-z](?:I[dD]|Hash|Name)|\bh1)[\s\"'\\:=>(\[#-]{1,6}$"
)
# Mangled C++ and Rust symbols, GPU kernels, digests, public keys and the ids of API calls.
_KNOWN_ID = lazy_re.compile(
    r"_{1,3}Z[A-Z0-9a-z]|_RN|Cijk_|(?:N|St|PK)\d{1,2}[a-z]|sha\d{1,3}-|AAAA[BCE]"
    r"|(?:req|chatcmpl|cmpl|msg|call|file|run|ftjob|batch|org|proj|resp|toolu|raysubmit)[-_]"
)


def by_prefix(line: str) -> Iterator[Span]:
    yield from (found.span() for found in _OF_FIXED_FORM.finditer(line))
    for found in _PREFIXED.finditer(line):
        # Tell a token from a name such as hf_hub_download_with_retries or
        # sk-learn-sweep-number-one.
        body = found["body"][:_LONGEST_EXAMINED]
        is_unbroken = any(shapes.word_share(run) < 0.9 for run in _UNBROKEN.findall(body))
        has_both_cases = not (body.islower() or body.isupper())
        if found[0].startswith("local-"):
            is_unbroken = len(body) == 40 and body.isalnum()
        if is_unbroken or (has_both_cases and shapes.is_random(body)):
            yield found.span()


def is_labelled_as_an_id(line: str, start: int) -> bool:
    return _ID_LABEL.search(line, max(0, start - 24), start) is not None


def by_randomness(line: str) -> Iterator[Span]:
    for run in _RUN.finditer(line):
        start, head = run.start(), run[0][:_LONGEST_EXAMINED]
        if _is_part_of_a_location(run) or _KNOWN_ID.match(head) or shapes.UUID.search(head):
            continue
        # A word in lower case may be a job's name, unless it is given as a value.
        is_a_value = line[max(0, start - 2) : start].rstrip().endswith(("=", ":", "'", '"'))
        if is_labelled_as_an_id(line, start) or (head.islower() and not is_a_value):
            continue
        if _is_a_token(head):
            yield run.span()
        elif "/" not in head and not head.islower():
            parts = _LONG_PART.finditer(line, *run.span())
            yield from (part.span() for part in parts if _is_a_token(part[0][:_LONGEST_EXAMINED]))


def _is_part_of_a_location(run: re.Match[str]) -> bool:
    line, (start, end), head = run.string, run.span(), run[0][:_LONGEST_EXAMINED]
    is_in_a_name = re.fullmatch(r"\w\.|.?\\", line[max(0, start - 2) : start]) and "/" in head
    has_an_extension = re.match(r"\.[a-z]{2,12}\b", line[end : end + 14])
    return bool(is_in_a_name or has_an_extension or shapes.is_location(head))


def _is_a_token(word: str) -> bool:
    """Hexadecimal never counts, since digests, commits and container ids look just the same."""
    if re.fullmatch(r"(?i)(?:0x)?[-_/0-9a-f]+", word):
        return False
    if word.islower() or word.isupper():
        # Names of pods and cache folders are in one case too, but are shorter or have separators.
        return len(word) >= 32 and word.isalnum() and shapes.word_share(word) < 0.5
    separators = sum(map(word.count, "-_/+"))
    changes_of_case = len(re.findall(r"[a-z][^A-Za-z]*[A-Z]|[A-Z](?=[^A-Za-z]*[a-z])", word))
    return separators * 6 <= len(word) and changes_of_case >= 3 and shapes.is_random(word)
