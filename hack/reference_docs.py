"""docs/reference/fields.md, from the CRDs' own schemas."""

from collections.abc import Iterator, Mapping
from typing import Any

import yaml

_INTRO = """\
<!-- Generated from the models by `make generate`. Do not edit. -->
# Resource reference

This page lists every field of the three kinds in `gputriage.dev/v1alpha1`. You can get the same text
from your cluster, as in `kubectl explain dr.spec`. For examples, see [backends](../backends.md) and
[requests](../requests.md).

Write a duration in hours, minutes and seconds, such as `90s` or `1h30m`. A resource does not accept
days, so a week is `168h`.
"""


def reference_page(definitions: Mapping[str, str]) -> str:
    lines, shapes = [_INTRO], dict[str, str]()
    for text in definitions.values():
        crd = yaml.safe_load(text)["spec"]
        schema = crd["versions"][0]["schema"]["openAPIV3Schema"]
        lines += [
            f"## {crd['names']['kind']}\n",
            f"{schema['description']} Scope: {crd['scope']}.\n",
        ]
        for part in (each for each in ("spec", "status") if each in schema["properties"]):
            lines += [f"### {part}\n", "| Field | Type | Meaning |", "|---|---|---|"]
            lines += [*_rows(schema["properties"][part], "", shapes, is_input=part == "spec"), ""]
    return "\n".join(lines)


def _rows(schema: Any, prefix: str, shapes: dict[str, str], *, is_input: bool) -> Iterator[str]:
    """`shapes` holds where each set of fields was first listed, so that none is listed twice."""
    for name, field in schema.get("properties", {}).items():
        element = field.get("items", field)
        kind = element["type"] if element is field else f"list of {element['type']}s"
        notes = [field.get("description", "")]
        if "enum" in element:
            notes.append(f"One of {', '.join(element['enum'])}.")
        if is_input and "default" in field:
            notes.append(f"Default: `{yaml.safe_dump(field['default']).splitlines()[0]}`.")
        elif is_input and name in schema.get("required", ()):
            notes.append("Required.")
        shape = str(element.get("properties", ""))
        if is_listed := shape in shapes:
            notes.append(f"It has the same fields as `{shapes[shape]}` above.")
        meaning = " ".join(notes).replace("*", r"\*")
        yield f"| `{prefix}{name}` | {kind} | {meaning} |"
        if shape and not is_listed:
            shapes[shape] = path = f"{prefix}{name}{'' if element is field else '[]'}"
            yield from _rows(element, f"{path}.", shapes, is_input=is_input)
