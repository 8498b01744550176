"""Every form in which a GPU is offered as a resource. The first row that matches wins."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from gputriage import lazy_re
from gputriage.evidence.placement import Accelerator, Unit

CARD, SLICE, SHARE = Unit.CARD, Unit.SLICE, Unit.SHARE
NVIDIA_GPU = "nvidia.com/gpu"

_ROWS = (
    (r"nvidia\.com/gpu", "nvidia", CARD, "GPU"),
    (r"nvidia\.com/.+\.shared", "nvidia", SHARE, ""),
    (r"nvidia\.com/mig-.+", "nvidia", SLICE, ""),
    # A vGPU type, such as NVIDIA_A10-12Q.
    (r"nvidia\.com/(?:vgpu|(?:GRID|NVIDIA)_.+-\d+[ABCQ])", "nvidia", SLICE, ""),
    # Cards that are passed through to VMs, or renamed after their model.
    (
        r"nvidia\.com/(?:pgpu|[A-Z].+|(?:gpu-)?(?:[abhlptv]|g[bh]|rtx-?)\d+[-.\w]*)",
        "nvidia",
        CARD,
        "",
    ),
    (r"amd\.com/gpu", "amd", CARD, "GPU"),
    (r"amd\.com/[cdq]px_nps\d", "amd", SLICE, ""),
    (r"amd\.com/(?:spx_nps\d|gpu_[pv]f)", "amd", CARD, ""),
    (r"google\.com/tpu|cloud-tpus\.google\.com/.+", "google", CARD, ""),
    (r"habana\.ai/gaudi", "habana", CARD, ""),
    (r"gpu\.intel\.com/(?:i915|xe)", "intel", CARD, ""),
    (r"aws\.amazon\.com/neuron", "aws", CARD, ""),
    # Other views of the same devices.
    (r"aws\.amazon\.com/neuron(?:core|device)", "aws", SHARE, ""),
    (r"huawei\.com/Ascend\w+-\d+c(?:\.\w+)*", "huawei", SLICE, ""),
    (r"huawei\.com/(?:Ascend\w+(?:-\d)?|ascend-\w+|npu)", "huawei", CARD, ""),
    (r"cambricon\.com/mlu\d*|hygon\.com/dcu(?:num)?|kunlunxin\.com/xpu", "other", CARD, ""),
    (r"(?:metax-tech|mthreads|birentech)\.com/gpu|iluvatar\.(?:ai|com)/gpu", "other", CARD, ""),
    (r"volcano\.sh/v?gpu-number|volcano\.sh/gpu-memory", "nvidia", SHARE, ""),
    (r"aliyun\.com/gpu-mem|tencent\.com/vcuda-core", "nvidia", SHARE, ""),
)
# These measure a part of one card, and do not count devices.
_AMOUNTS = ("aliyun.com/gpu-mem", "volcano.sh/gpu-memory", "tencent.com/vcuda-core")
# A scheduler's extender hands these out, and no node lists them.
PORTION = lazy_re.compile(r"[^/]+/.*(?:mem|memory|cores?|mem-percentage|priority)", re.IGNORECASE)


@lru_cache(maxsize=1024)
def _well_known(resource: str) -> Accelerator | None:
    for pattern, vendor, unit, noun in _ROWS:
        if re.fullmatch(pattern, resource):
            return Accelerator(resource, vendor, unit, noun)
    return None


class Catalogue:
    def __init__(self, more: Iterable[str] = ()) -> None:
        self._more = {name: Accelerator(name, name.partition("/")[0]) for name in more}

    def among(self, amounts: Mapping[str, float]) -> tuple[Accelerator, ...]:
        """The GPU resources among these, with the coarsest unit first."""
        names = (name for name, amount in amounts.items() if amount and "/" in name)
        found = (_well_known(name) or self._more.get(name) for name in names)
        return tuple(sorted(filter(None, found), key=lambda each: (each.unit, each.resource)))

    def gpus_in(self, needs: Mapping[str, float]) -> float:
        """How many devices a pod asks for, in the coarsest unit that it uses."""
        found = self.among(needs)
        alike = (each.resource for each in found if each.unit is found[0].unit)
        return sum(1 if name in _AMOUNTS else needs[name] for name in alike)


def is_an_amount(resource: str) -> bool:
    return resource in _AMOUNTS


WELL_KNOWN = Catalogue()
