"""What shows that a node has GPUs, whether or not it offers them."""

from collections.abc import Iterable, Mapping

from gputriage import lazy_re
from gputriage.evidence.cluster import AbsentGpus
from gputriage.evidence.placement import Taint

_TYPE = r"(?:node|beta)\.kubernetes\.io/instance-type="
_MAKER = r"(?:karpenter\.k8s\.aws|eks\.amazonaws\.com)/instance-(?:gpu|accelerator)-manufacturer="
_PCI = r"feature\.node\.kubernetes\.io/pci-(?:(?:03|12)\w\w_)?{}(?:_\w+)*\.present=true"

# By vendor, labels as key=value.
_CERTAIN = {
    "amd": (
        r"(?:beta\.)?amd\.com/gpu\.(?:device-id|family|product-name|vram)[-.\w]*=.*",
        r"feature\.node\.kubernetes\.io/amd-v?gpu=true",
        _MAKER + "amd",
        _TYPE + r"(?:g4ad\.\w+|Standard_ND\w*MI\d+\w*|BM\.GPU\.MI.+)",
    ),
    "nvidia": (
        r"nvidia\.com/gpu(?:\.present)?=(?:true|present)",
        r"nvidia\.com/gpu\.(?:count=[1-9]\d*|product=.+)",
        r"(?:cloud\.google\.com/gke-|k8s\.amazonaws\.com/|kubernetes\.azure\.com/)?accelerator=nvidia.*",
        r"aliyun\.accelerator/nvidia_count=[1-9]\d*",
        _MAKER + "nvidia",
        _TYPE + r"(?:p[2-6]|gr?[3-7])[a-z]*(?:-\w+)?\.(?:\d*xlarge|metal)",
        _TYPE + r"(?:a[234]x?-\w+gpu-\d+g\w*|g[24]-standard-\d+)",
        _TYPE + r"(?:Standard_N[CD]\w+|ecs\.(?:ebm)?gn\d.+|[BV]M\.GPU.+)",
    ),
    "google": (r"cloud\.google\.com/gke-tpu-accelerator=.+", _TYPE + r"ct\d\w+-\w+-\d+t"),
    "aws": (
        r"aws\.amazon\.com/neuron\.present=true",
        _MAKER + "aws",
        _TYPE + r"(?:inf|trn)\d\w*\.\w+",
    ),
    "habana": (
        r"habana\.ai/(?:hpu|gaudi)[-.\w]*\.present=true",
        _MAKER + "habana",
        _TYPE + r"dl1\.\w+",
    ),
    "huawei": (r"accelerator=huawei-Ascend.*", r"accelerator/huawei-npu=.+"),
}
# By their PCI vendor ids. Such a device may be a display chip.
_POSSIBLE = {"nvidia": "10de", "amd": "1002", "habana": "1da3"}
_TAINTS = {
    "nvidia.com/gpu": "nvidia",
    "amd.com/gpu": "amd",
    "google.com/tpu": "google",
    "aws.amazon.com/neuron": "aws",
    "habana.ai/gaudi": "habana",
}
_LABELS = [
    *((vendor, lazy_re.compile("|".join(forms)), True) for vendor, forms in _CERTAIN.items()),
    *((vendor, lazy_re.compile(_PCI.format(pci)), False) for vendor, pci in _POSSIBLE.items()),
]
_COUNT_LABELS = (
    "nvidia.com/gpu.count",
    "aliyun.accelerator/nvidia_count",
    "karpenter.k8s.aws/instance-gpu-count",
    "cloud.google.com/gke-accelerator-count",
)


def sign_of_gpus(labels: Mapping[str, str], taints: Iterable[Taint]) -> AbsentGpus | None:
    pairs = [f"{key}={value}" for key, value in sorted(labels.items())]
    found = [
        AbsentGpus(vendor, f"its label {pair}", is_certain)
        for vendor, pattern, is_certain in _LABELS
        for pair in pairs
        if pattern.fullmatch(pair)
    ]
    found += [AbsentGpus(_TAINTS[t.key], f"its taint {t.key}") for t in taints if t.key in _TAINTS]
    return min(found, key=lambda each: not each.is_certain, default=None)


def labelled_count(labels: Mapping[str, str]) -> int:
    counts = (labels.get(key, "") for key in _COUNT_LABELS)
    return next((int(each) for each in counts if each.isdecimal()), 0)
