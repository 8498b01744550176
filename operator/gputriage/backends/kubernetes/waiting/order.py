"""Every gate and queue, in the order in which they are asked."""

from gputriage.backends.kubernetes.waiting.gates import (
    admission,
    autoscalers,
    claims,
    kubelet,
    neighbours,
    on_purpose,
    scheduler,
    volumes,
)
from gputriage.backends.kubernetes.waiting.queues import (
    coscheduling,
    kai,
    native_groups,
    volcano,
)
from gputriage.backends.kubernetes.waiting.queues.kueue import gate as kueue
from gputriage.backends.kubernetes.waiting.work import GateReader

# The first that holds a workload is the one that is reported.
# Claims come first, because they add to what the pods ask for.
GATES: tuple[GateReader, ...] = (
    claims.GATE,
    kueue.GATE,
    on_purpose.GATE,
    volumes.GATE,
    volcano.GATE,
    kai.GATE,
    coscheduling.GATE,
    native_groups.GATE,
    admission.GATE,
    kubelet.GATE,
    neighbours.GATE,
    scheduler.GATE,
    autoscalers.GATE,
)
