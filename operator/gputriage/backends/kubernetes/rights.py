"""Everything that the backend lists and watches. The chart's role is generated from this."""

from typing import Any

from gputriage.backends.kubernetes.cache.events import EVENTS
from gputriage.backends.kubernetes.cache.views import View
from gputriage.backends.kubernetes.control_plane.components import LEASES
from gputriage.backends.kubernetes.jobs.job_pods import JOB_PODS
from gputriage.backends.kubernetes.kinds import KINDS
from gputriage.backends.kubernetes.namespaces import NAMESPACES
from gputriage.backends.kubernetes.nodes import dra
from gputriage.backends.kubernetes.nodes.health_events import NODE_EVENTS
from gputriage.backends.kubernetes.nodes.node import NODES
from gputriage.backends.kubernetes.pods.pod import PODS
from gputriage.backends.kubernetes.proposals.admission import PRIORITY_CLASSES, RUNTIME_CLASSES
from gputriage.backends.kubernetes.proposals.limit_ranges import LIMIT_RANGES
from gputriage.backends.kubernetes.proposals.templates import CLUSTER_RUNTIMES, RUNTIMES
from gputriage.backends.kubernetes.waiting.order import GATES

READS: tuple[View[Any], ...] = (
    NODES,
    # The larger shape comes first, so that a watched pod is decoded once for both views.
    JOB_PODS,
    PODS,
    EVENTS,
    NODE_EVENTS,
    LEASES,
    NAMESPACES,
    LIMIT_RANGES,
    PRIORITY_CLASSES,
    RUNTIME_CLASSES,
    RUNTIMES,
    CLUSTER_RUNTIMES,
    *dra.READS,
    *(kind.view for kind in KINDS),
    *(view for gate in GATES for view in gate.reads),
)
