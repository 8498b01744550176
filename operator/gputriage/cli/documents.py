"""Reads YAML or JSON documents from a file, however it was saved."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from gputriage.cli.exits import CommandError
from gputriage.logs.files.charsets import FOR_MANIFESTS, code_page_warning, encoding_of

_MOST_BYTES = 16 * 1024 * 1024
# YAML aliases can make a small file stand for billions of values.
_MOST_VALUES = 2_000_000
_DEEPEST = 100


class _Loader(yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader):  # type: ignore[misc]
    """Leaves dates as text, as Kubernetes does, and refuses a key that is given twice."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    problem = f"the key {key.value} is given twice; is a --- missing?"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


_Loader.add_constructor("tag:yaml.org,2002:timestamp", yaml.SafeLoader.construct_yaml_str)


def read_documents(name: str) -> list[Any]:
    """Each object in the file, those in a List included. `-` is standard input."""
    data = _read_bytes(name)
    encoding = encoding_of(data, FOR_MANIFESTS)
    if encoding is None:
        raise CommandError(f"{name}: is not text in a known encoding; save it as UTF-8")
    if warning := code_page_warning(name, encoding):
        print(f"warning: {warning}", file=sys.stderr)
    return list(_objects(name, data.decode(encoding)))


def _read_bytes(name: str) -> bytes:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise CommandError(f"{name}: {error.strerror}") from None
    if len(data) > _MOST_BYTES:
        raise CommandError(f"{name}: is larger than the limit of {_MOST_BYTES >> 20} MiB")
    return data


def _objects(name: str, text: str) -> Iterator[Any]:
    # Files joined with cat keep each one's mark.
    for document in _parse(name, text.replace("\ufeff", "").rstrip("\x1a\x00")):
        is_list = isinstance(document, dict) and isinstance(document.get("items"), list)
        if is_list and str(document.get("kind", "List")).endswith("List"):
            yield from document["items"]
        elif document is not None:
            yield document


def _parse(name: str, text: str) -> list[Any]:
    try:
        # JSON indented with tabs is not YAML.
        documents = [json.loads(text)]
    except (ValueError, RecursionError):
        documents = _parse_yaml(name, re.sub(r"(?m)^[ \t]+(?=\r?$)", "", text))
    values, level = 0, documents
    for _ in range(_DEEPEST):
        values += sum(len(v) for v in level if isinstance(v, dict | list))
        if values > _MOST_VALUES:
            raise CommandError(f"{name}: holds more than {_MOST_VALUES:,} values")
        level = [
            child
            for value in level
            if isinstance(value, dict | list)
            for child in (value.values() if isinstance(value, dict) else value)
        ]
    if level:
        raise CommandError(f"{name}: is nested more than {_DEEPEST} levels deep")
    return documents


def _parse_yaml(name: str, text: str) -> list[Any]:
    try:
        depth = 0
        # The C loader recurses without a limit, so the depth is checked first.
        for event in yaml.parse(text, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST:
                raise CommandError(f"{name}: is nested more than {_DEEPEST} levels deep")
        return list(yaml.load_all(text, _Loader))
    except yaml.MarkedYAMLError as error:
        # Never the error's own text, which quotes the line: it may be a Secret's.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        nearby = text.splitlines()[max(0, line - 2) : line]
        fix = error.problem
        if re.search(r"\b(?:tag|alias|anchor)\b", fix or "") and "given twice" not in (fix or ""):
            # These problems quote the value, such as a password that starts with one of these signs.
            fix = "put a value that starts with !, * or & in quotes, or correct its tag or alias"
        elif any("\xa0" in each for each in nearby):
            fix = "replace its no-break spaces with ordinary ones"
        elif any(each.lstrip(" ").startswith("\t") for each in nearby):
            fix = "indent with spaces, not tabs"
        raise CommandError(f"{name}: line {line} is not valid YAML: {fix}") from None
    except (yaml.YAMLError, ValueError, KeyError):
        raise CommandError(f"{name}: is not YAML or JSON text") from None
