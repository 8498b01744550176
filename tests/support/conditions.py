"""What every request's conditions must satisfy, written apart from the code that makes them."""

import functools
import sys

from gputriage.engine import status as making

HEALTHY = {"HEALTHY": "True", "SUCCEEDED": "True"} | dict.fromkeys(
    ("UNKNOWN", "QUEUED", "STOPPED"), "Unknown"
)
READS_FAILING = {"BackendUnreachable", "ClusterDisconnected", "EvidenceMissing", "BackendNotFound"}
NEEDS_A_PERSON = {
    "AuthenticationFailed", "PermissionDenied", "AccessDenied", "ClusterAmbiguous",
    "NoNodesVisible", "PoolNotFound", "JobNotFound",
}  # fmt: skip

# The controller catches what a run raises, so a breach is also kept for the test's teardown.
breaches = []


def _expected_truths(spec, status, truths):
    verdict, reason = status.get("verdict"), status.get("reason")
    expected = {"Ready": "False"} | ({"Suspended": "True"} if spec.get("suspend") else {})
    if verdict is None:
        return expected | {"Suspended": "True"}
    expected |= {"Evaluated": "True", "Healthy": HEALTHY.get(verdict, "False")}
    if verdict != "UNKNOWN":
        fail_on = set(spec.get("failOn", ()))
        fail_on |= {"STUCK", "HUNG", "FAILED"} if "DEGRADED" in fail_on else set()
        return expected | {"Stalled" if verdict in fail_on else "Ready": "True"}
    # A reason in neither list may be either, but not both.
    if reason in NEEDS_A_PERSON or (reason not in READS_FAILING and "Stalled" in truths):
        return expected | {"Stalled": "True"}
    return expected if spec.get("suspend") else expected | {"Reconciling": "True"}


def broken_invariants(request):
    """`request` is the whole resource, as JSON."""
    status = request.get("status", {})
    conditions, observed = status.get("conditions", []), status.get("observedGeneration", -1)
    if observed == -1:
        return ["an unseen request has no conditions"] if conditions else []
    truths = {c["type"]: c["status"] for c in conditions}
    generation = request["metadata"].get("generation", 1)
    stalled, reconciling, ready = (
        truths.get(each) == "True" for each in ("Stalled", "Reconciling", "Ready")
    )
    holds = {
        "Ready is present": "Ready" in truths,
        "no type appears twice": len(truths) == len(conditions),
        "the status is not ahead of the spec": observed <= generation,
        "every condition carries the status's observedGeneration": all(
            c.get("observedGeneration") == observed for c in conditions
        ),
        "every condition has a reason, a message and a time": all(
            c.get("reason") and c.get("message") and c.get("lastTransitionTime") for c in conditions
        ),
        "Stalled and Reconciling are never both true": not (stalled and reconciling),
        "Stalled and Reconciling are absent unless true": all(
            truths.get(each, "True") == "True" for each in ("Stalled", "Reconciling")
        ),
        "Ready excludes Stalled and Reconciling": not (ready and (stalled or reconciling)),
        "the conditions give the answer's reason": all(
            c.get("reason") == status.get("reason", "Suspended")
            for c in conditions
            if c["type"] != "Suspended"
        ),
    }
    # An older status answers to a spec that is gone.
    if observed == generation:
        expected = _expected_truths(request.get("spec", {}), status, truths)
        holds[f"the truths are {expected}"] = truths == expected
    return [invariant for invariant, is_true in holds.items() if not is_true]


def check_conditions(request):
    if broken := broken_invariants(request):
        breaches.append(f"it must hold that {'; '.join(broken)}: {request['status']}")
        raise AssertionError(breaches[-1])
    return request


def check_every_status_made():
    """Modules that are imported later get the checked functions by themselves."""
    for make in (making.next_status, making.suspended_status):
        checked = _checked(make)
        for name, module in list(sys.modules.items()):
            if name.startswith("gputriage.") and vars(module).get(make.__name__) is make:
                setattr(module, make.__name__, checked)


def _checked(make):
    @functools.wraps(make)
    def checked(request, *arguments, **options):
        status = make(request, *arguments, **options)
        check_conditions(request.model_copy(update={"status": status}).to_json())
        return status

    return checked
