"""Finds the secrets that are written out in a pod's spec, or in the spec of its owner."""

from collections.abc import Iterator, Sequence

from gputriage.backends import wire
from gputriage.backends.job_secrets import Launch, Secrets, command_line
from gputriage.backends.kubernetes.cache.items import Item
from gputriage.backends.kubernetes.cache.shapes import shaped
from gputriage.backends.kubernetes.pods.detailed_shape import DetailedContainer, DetailedPod
from gputriage.backends.wire import Row

# A RayJob's command and environment.
_SCRIPTS = ("entrypoint", "runtimeEnvYAML")


def launch_of_pod(pod: DetailedPod) -> Launch:
    return _launch(pod.spec.init_containers + pod.spec.containers, [])


def secrets_of_pod(item: Item) -> Secrets:
    return launch_of_pod(item.decode(DetailedPod)).secrets()


def secrets_of_owner(row: Row) -> Secrets:
    """Each kind has its pod templates in a place of its own."""
    rows = (each for part in _parts(row.get("spec")) for each in _containers(part))
    containers = [shaped(each, DetailedContainer) for each in rows]
    return _launch(containers, [wire.text(row, "spec", key) for key in _SCRIPTS]).secrets()


def _launch(containers: Sequence[DetailedContainer], scripts: list[str]) -> Launch:
    variables = [(each.name, each.value) for container in containers for each in container.env]
    commands = [each.command + each.args for each in containers]
    commands += [command for each in containers for command in _commands_of_hooks(each)]
    return Launch.of(variables, [*map(command_line, commands), *scripts])


def _commands_of_hooks(container: DetailedContainer) -> list[tuple[str, ...]]:
    """When a hook or a probe fails, an Event quotes its command."""
    hooks = (
        container.lifecycle.post_start,
        container.lifecycle.pre_stop,
        container.liveness_probe,
        container.readiness_probe,
        container.startup_probe,
    )
    return [hook.exec.command for hook in hooks if hook and hook.exec]


def _containers(spec: object) -> Iterator[Row]:
    yield from wire.rows(spec, "initContainers")
    yield from wire.rows(spec, "containers")


def _parts(value: object) -> Iterator[Row]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _parts(each)
