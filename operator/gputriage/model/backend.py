"""The DiagnosisBackend resource."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, field_validator, model_validator

from gputriage.model.base import (
    API_VERSION,
    Duration,
    Metadata,
    Model,
    ResourceName,
    ResourceStatus,
    SpecModel,
    cel,
)

_URL = r"^https?://([-_.A-Za-z0-9]+|\[[:.0-9A-Fa-f]+\])(:[0-9]{1,5})?(/[-_.~/A-Za-z0-9]*)?$"
_URL_HELP = "must look like https://host or https://host:port/path, with no user or query"
_SAFE_URL = r"^(https://|http://(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]+)?(/|$))"
_INSECURE_HELP = "url must use https://; http:// needs a loopback host or allowInsecure: true"
_PLATFORMS = ("runai", "dlc", "kubernetes")
_ONE_PLATFORM_HELP = "set exactly one of runai, dlc and kubernetes"


def _plain_url(url: str) -> str:
    if not re.fullmatch(_URL, url):
        raise ValueError(_URL_HELP)
    _ = urlsplit(url).port  # raises on a port out of range
    return url


class RunaiSpec(SpecModel):
    model_config = ConfigDict(
        json_schema_extra=cel(
            (f"self.allowInsecure || self.url.matches(r'{_SAFE_URL}')", _INSECURE_HELP)
        )
    )

    url: str = Field(
        max_length=2048, json_schema_extra=cel((f"self.matches(r'{_URL}')", _URL_HELP))
    )
    """The control plane's address, the same as its web UI's."""
    cluster_id: str = Field(default="", max_length=128)
    """The cluster's UUID. Optional when the credentials see exactly one cluster."""
    secret_name: ResourceName | Literal[""] = ""
    """A Secret in the operator's namespace with the keys clientId and clientSecret. If empty,
    the variables RUNAI_CLIENT_ID and RUNAI_CLIENT_SECRET are used."""
    ca_bundle: str = Field(default="", max_length=512 * 1024)
    """PEM certificates to trust besides the system's, for a private CA."""
    logs_backend: ResourceName | Literal[""] = ""
    """A kubernetes backend that supplies pod logs and exit codes. If empty, logs come from Run:ai's
    cluster API."""
    allow_insecure: bool = False
    """Allow http:// to a host other than loopback. Certificates are always verified."""

    _is_plain_url = field_validator("url")(_plain_url)

    @model_validator(mode="after")
    def _is_encrypted(self) -> Self:
        if not (self.allow_insecure or re.match(_SAFE_URL, self.url)):
            raise ValueError(_INSECURE_HELP)
        return self


_ENDPOINT_HELP = f"{_URL_HELP}; http:// needs a loopback host"
_Endpoint = Annotated[
    str,
    Field(
        max_length=2048,
        json_schema_extra=cel(
            (
                f"self == '' || (self.matches(r'{_URL}') && self.matches(r'{_SAFE_URL}'))",
                _ENDPOINT_HELP,
            )
        ),
    ),
]


class DlcEndpoints(SpecModel):
    dlc: _Endpoint = ""
    """The full URL of the DLC API."""
    studio: _Endpoint = ""
    """The full URL of the PAI Studio API, which knows the quotas."""
    sts: _Endpoint = ""
    """The full URL of STS, for RRSA."""

    @field_validator("dlc", "studio", "sts")
    @classmethod
    def _is_safe_url(cls, url: str) -> str:
        if url and not (re.fullmatch(_URL, url) and re.match(_SAFE_URL, url)):
            raise ValueError(_ENDPOINT_HELP)
        _ = urlsplit(url).port  # raises on a port out of range
        return url


class DlcSpec(SpecModel):
    region: str = Field(max_length=64, pattern=r"^[a-z]+(-[a-z0-9]+)+$")
    """The region, such as cn-hangzhou."""
    workspace_id: str = Field(default="", max_length=64, pattern=r"^[-_A-Za-z0-9]*$")
    """The workspace, needed to list jobs and quotas. Put it in quotes."""
    secret_name: ResourceName | Literal[""] = ""
    """A Secret in the operator's namespace with the keys accessKeyId, accessKeySecret and, for STS,
    securityToken. If empty, the ALIBABA_CLOUD_* variables are used, RRSA's included."""
    vpc: bool = False
    """Use the region's VPC endpoints."""
    endpoints: DlcEndpoints = DlcEndpoints()
    """Addresses to use in place of the region's."""


class KubernetesSpec(SpecModel):
    pool_label: str = Field(default="", max_length=317)
    """The node label that names a node's pool. If empty, Run:ai's or KAI's; a node without it is in
    the pool "default". "auto" also tries the clouds' and Karpenter's labels, then the GPU model."""
    accelerators: list[Annotated[str, Field(min_length=1, max_length=317)]] = Field(
        default=[], max_length=100
    )
    """More resource names to count as GPUs, beside the well-known ones."""


_HEADER_NAME = r"^[-_A-Za-z0-9]{1,128}$"
_HEADER_HELP = "a header's name must be letters, digits, - and _"
_LABEL_NAME = r"^[_A-Za-z][_A-Za-z0-9]{0,127}$"
_LABEL_HELP = "a label's name must be letters, digits and _, and not start with a digit"
_SECRET_IN_CLEAR_HELP = (
    "with secretName, url must use https://; http:// needs a loopback host or allowInsecure: true"
)


class PrometheusSpec(SpecModel):
    model_config = ConfigDict(
        json_schema_extra=cel(
            (
                "!has(self.secretName) || self.secretName == '' || self.allowInsecure"
                f" || self.url.matches(r'{_SAFE_URL}')",
                _SECRET_IN_CLEAR_HELP,
            )
        )
    )

    url: str = Field(
        max_length=2048, json_schema_extra=cel((f"self.matches(r'{_URL}')", _URL_HELP))
    )
    """The address that comes before /api/v1/query. It may have a path."""
    secret_name: ResourceName | Literal[""] = ""
    """A Secret in the operator's namespace with the key token, or the keys username and password."""
    ca_bundle: str = Field(default="", max_length=512 * 1024)
    """PEM certificates to trust besides the system's, for a private CA."""
    headers: dict[str, Annotated[str, Field(max_length=4096, pattern=r"^[ -~]*$")]] = Field(
        default={},
        max_length=20,
        json_schema_extra=cel((f"self.all(k, k.matches(r'{_HEADER_NAME}'))", _HEADER_HELP)),
    )
    """More headers to send, such as X-Scope-OrgID. Answers mask their values."""
    match_labels: dict[str, Annotated[str, Field(max_length=253)]] = Field(
        default={},
        max_length=10,
        json_schema_extra=cel((f"self.all(k, k.matches(r'{_LABEL_NAME}'))", _LABEL_HELP)),
    )
    """Labels that pick this cluster's series out of a shared store."""
    allow_insecure: bool = False
    """Allow the Secret to go over http:// to a host other than loopback."""

    _is_plain_url = field_validator("url")(_plain_url)

    @field_validator("headers")
    @classmethod
    def _are_header_names(cls, headers: dict[str, str]) -> dict[str, str]:
        if not all(re.fullmatch(_HEADER_NAME, name) for name in headers):
            raise ValueError(_HEADER_HELP)
        return headers

    @field_validator("match_labels")
    @classmethod
    def _are_label_names(cls, labels: dict[str, str]) -> dict[str, str]:
        if not all(re.fullmatch(_LABEL_NAME, name) for name in labels):
            raise ValueError(_LABEL_HELP)
        return labels

    @model_validator(mode="after")
    def _keeps_its_secret(self) -> Self:
        if self.secret_name and not (self.allow_insecure or re.match(_SAFE_URL, self.url)):
            raise ValueError(_SECRET_IN_CLEAR_HELP)
        return self


class AccessRule(SpecModel):
    namespaces: list[Annotated[str, Field(max_length=63)]] = Field(min_length=1, max_length=1000)
    """The namespaces that this rule is for. "*" matches all."""
    projects: list[Annotated[str, Field(max_length=253)]] = Field(default=[], max_length=1000)
    """The Run:ai projects, DLC workspace ids or namespaces whose jobs they may ask about. "*"
    matches all."""
    own_project: bool | None = None
    """Also the project that the asking namespace belongs to: on Kubernetes the namespace itself, and
    on Run:ai the project that has this namespace. On DLC it grants nothing."""
    logs: bool = False
    """Let results quote the logs of those projects' jobs. The verdict is the same either way."""
    cluster: bool = False
    """Let those namespaces see the whole cluster. Their periodic requests then feed the alerts."""


class HistorySettings(SpecModel):
    keep: Duration = Duration("720h")
    """How long each new record is kept. 0s makes no new ones, and the others stay until they expire.
    """


class BackendSpec(SpecModel):
    model_config = ConfigDict(
        json_schema_extra=cel(
            (
                "[has(self.runai), has(self.dlc), has(self.kubernetes)].filter(x, x).size() == 1",
                _ONE_PLATFORM_HELP,
            )
        )
    )

    runai: RunaiSpec | None = None
    """An NVIDIA Run:ai control plane, 2.20 to 3.0."""
    dlc: DlcSpec | None = None
    """Alibaba Cloud PAI-DLC, in one region."""
    kubernetes: KubernetesSpec | None = None
    """The cluster that the operator runs in. Write it as kubernetes: {}."""
    prometheus: PrometheusSpec | None = None
    """The Prometheus that holds the metrics of dcgm-exporter or AMD's exporter. Optional, with any
    platform.
    """
    requests_per_second: float = Field(default=20, ge=0.1, le=10_000)
    """The most calls a second to the platform, over all requests."""
    history: HistorySettings = HistorySettings()
    """What the operator remembers of this backend's jobs and incidents."""
    access: list[AccessRule] = Field(default=[], max_length=1000)
    """What other namespaces may ask. The operator's own namespace may ask anything."""

    @model_validator(mode="after")
    def _names_one_platform(self) -> Self:
        if sum(getattr(self, name) is not None for name in _PLATFORMS) != 1:
            raise ValueError(_ONE_PLATFORM_HELP)
        return self

    def reaches_the_same_as(self, other: Self) -> bool:
        """Whether the two differ only in who may ask, how fast, and what is remembered."""
        ignored = {"access", "requests_per_second", "history"}
        return self.model_dump(exclude=ignored) == other.model_dump(exclude=ignored)

    @property
    def is_remembered(self) -> bool:
        return self.history.keep.seconds > 0

    @property
    def platform(self) -> str:
        return next(name for name in _PLATFORMS if getattr(self, name) is not None)


class BackendStatus(ResourceStatus):
    platform: str | None = None
    """Which platform this is."""
    operator_namespace: str | None = None
    """The operator's own namespace, whose requests may ask anything."""


class DiagnosisBackend(Model):
    """Where a GPU platform is, how to log in to it, and who may ask about it."""

    api_version: str = API_VERSION
    kind: Literal["DiagnosisBackend"] = "DiagnosisBackend"
    metadata: Metadata
    spec: BackendSpec
    """The platform and the access rules."""
    status: BackendStatus = BackendStatus()
    """Whether the platform accepts the backend's credentials."""
