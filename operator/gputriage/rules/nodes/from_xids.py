"""The faults that Xids show. An Xid counts until there is evidence of a repair."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from gputriage.evidence.cluster import Node
from gputriage.evidence.node_health import Aftermath, Clearing, GpuSign
from gputriage.model.reasons import Reason
from gputriage.rules.nodes.fault import METRICS, DetectedFault
from gputriage.rules.nodes.from_gpu_metrics import gpu_named, is_current
from gputriage.rules.nodes.xids import XIDS, XidOrigin
from gputriage.rules.wording import span

# After a reboot, a node turns Ready within this long of its exporter's return.
_BOOT_SLACK = timedelta(minutes=10)


def xid_faults(
    signs: Sequence[GpuSign], node: Node, now: datetime, source: str = METRICS
) -> Iterator[DetectedFault]:
    since_boot = [sign for sign in signs if sign.xid in XIDS and not _was_rebooted(sign, node)]
    times: Counter[int | None] = Counter()
    for sign in since_boot:
        times[sign.xid] += sign.times
    for sign in since_boot:
        xid = XIDS[sign.xid or 0]
        since = sign.first_seen if sign.is_dated else None
        message = f"{gpu_named(sign)} reported Xid {sign.xid} ({xid.meaning})"
        if (xid.is_fatal or xid.is_a_warning) and not _was_repaired(sign.aftermath):
            doubt = _doubt(sign, now)
            reason, is_proof = Reason.FATAL_XID, xid.is_fatal and not doubt
            message += f" {span(now - since)} ago" if since else " at an unknown time"
            message += f", and {doubt}" if doubt else ""
        elif xid.origin is XidOrigin.HARDWARE and times[sign.xid] > 1:
            reason, is_proof = Reason.RECURRING_XID, False
            message += f", which the node has had {times[sign.xid]} times"
        else:
            continue
        yield DetectedFault(
            reason, is_proof, message, source, xid.action, sign.gpu or None, sign.xid, since
        )


def xid_notes(signs: Sequence[GpuSign], node: Node) -> Iterator[str]:
    """Notes on Xids that prove no fault, but that an answer should still mention."""
    for sign in signs:
        if sign.xid is None or is_over(sign, node):
            continue
        if sign.xid not in XIDS:
            yield f"{gpu_named(sign)} reported Xid {sign.xid}, which gputriage has no rule for"
        elif XIDS[sign.xid].follows_another and not XIDS[sign.xid].is_a_warning:
            yield (
                f"{gpu_named(sign)} reported Xid {sign.xid} ({XIDS[sign.xid].meaning}); a killed "
                "process also causes that, so check the kernel log for an earlier fault"
            )


def is_over(sign: GpuSign, node: Node) -> bool:
    return _was_rebooted(sign, node) or _was_repaired(sign.aftermath)


def _was_rebooted(sign: GpuSign, node: Node) -> bool:
    last = sign.last_seen or sign.first_seen
    if node.booted and last and last < node.booted:
        return True
    # A network blip changes Ready but clears no gauge, and an exporter's restart clears the gauge
    # but does not change Ready. Both together mean a reboot.
    after = sign.aftermath
    if after and after.silent_from and after.cleared and node.up_since and not node.is_down:
        is_restart = after.clearing is Clearing.EXPORTER_RESTARTED
        return is_restart and after.silent_from <= node.up_since <= after.cleared + _BOOT_SLACK
    return False


def _was_repaired(after: Aftermath | None) -> bool:
    if after is None:
        return False
    is_cleared = after.clearing in (Clearing.WHILE_SAMPLED, Clearing.GPU_REPLACED)
    return is_cleared or after.work_began is not None


def _doubt(sign: GpuSign, now: datetime) -> str:
    """Why the GPU may have been repaired although no repair was seen. Empty if there is no doubt."""
    after = sign.aftermath
    if after is None:
        return "" if sign.is_dated and is_current(sign, now) else "it may have been repaired since"
    if after.clearing is Clearing.EXPORTER_RESTARTED:
        return "the metric cleared only when its exporter restarted, which does not prove a repair"
    if not after.is_whole:
        return "some later samples could not be read, so it may have been repaired"
    if after.was_busy and not sign.is_dated:
        return "the GPU has been busy since, so it may have been repaired"
    return ""
