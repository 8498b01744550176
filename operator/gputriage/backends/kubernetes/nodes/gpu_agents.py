"""The pods that make a node's GPUs usable: its driver, its device plugin and those between."""

from collections.abc import Sequence

from gputriage import lazy_re
from gputriage.backends.kubernetes.accelerators import Catalogue
from gputriage.backends.kubernetes.pods.pod import Pod

_VENDORS = r"nvidia|nvdp|amd-?gpu|rocm|neuron|habana|gaudi|ascend|\bnpu|\btpu|hami"
_OF_A_VENDOR, _OF_GPUS = lazy_re.compile(_VENDORS), lazy_re.compile(f"gpu|{_VENDORS}")
# In order of dependency: each agent needs those before it.
_STACK = ("driver", "installer", "toolkit", "mig-manager", "plugin", "-dp-", "validator")
_ADMINS_NAMESPACE = lazy_re.compile(
    r"(?:kube|openshift|nvidia)-.+|.+-(?:system|operator(?:-resources)?|device-plugin)"
)


def is_an_admins(pod: Pod) -> bool:
    return _ADMINS_NAMESPACE.fullmatch(pod.namespace) is not None


def agents_among(pods: Sequence[Pod], catalogue: Catalogue) -> list[Pod]:
    """The GPU agents, driver first. A tenant's pod, such as a Spark driver, does not count."""
    candidates = [pod for pod in pods if _part(pod) and not catalogue.among(pod.needs)]
    found = [pod for pod in candidates if is_an_admins(pod) and _OF_GPUS.search(_full_name(pod))]
    # A tenant can run a DaemonSet too, so elsewhere it takes a vendor's name, and no better match.
    found = found or [
        pod
        for pod in candidates
        if pod.belongs_to_its_node and _OF_A_VENDOR.search(_full_name(pod))
    ]
    return sorted(found, key=lambda pod: _STACK.index(_part(pod)))


def _full_name(pod: Pod) -> str:
    return f"{pod.namespace}/{pod.name}"


def _part(pod: Pod) -> str:
    return next((word for word in _STACK if word in pod.name), "")


def trouble_of(agent: Pod) -> str:
    role = "driver" if _part(agent) in ("driver", "installer") else "device plugin"
    role = "container toolkit" if "toolkit" in agent.name else role
    return f"its {role} pod {_full_name(agent)} is not ready ({agent.trouble})"
