import json

import pytest
import yaml

from gputriage.cli.exits import CommandError
from gputriage.cli.manifests import load_manifests

CLEAN = """\
# café
apiVersion: v1
kind: Secret
metadata: {name: runai}
data: {clientId: YQ==}
---
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisBackend
metadata: {name: default}
spec:
  runai: {url: "https://runai.example.com"}
---
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata: {name: check}
spec:
  interval: 2m
"""
OBJECTS = list(yaml.safe_load_all(CLEAN))
STORED = {"metadata": {"name": "check", "uid": "u", "generation": 4}, "status": {"verdict": "X"}}
AS_LIST = {"apiVersion": "v1", "kind": "List", "items": [*OBJECTS[:2], OBJECTS[2] | STORED]}
BOMB = "a: &a [1,1,1,1,1,1,1,1,1]\n" + "".join(
    f"{new}: &{new} [{', '.join([f'*{old}'] * 9)}]\n"
    for old, new in zip("abcdefghi", "bcdefghij", strict=True)
)


def load(tmp_path, content):
    file = tmp_path / "in.yaml"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_manifests([str(file)])


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(CLEAN.encode("utf-8-sig"), id="BOM"),
        pytest.param(CLEAN.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(CLEAN.encode("utf-16"), id="UTF-16"),
        pytest.param(CLEAN.encode("utf-16-be"), id="UTF-16 without a mark"),
        pytest.param(CLEAN.encode("cp1252"), id="a legacy code page"),
        pytest.param(CLEAN.encode("utf-16-le"), id="UTF-16LE without a mark"),
        pytest.param(CLEAN.encode("utf-32"), id="UTF-32"),
        pytest.param(CLEAN.encode() + b"\0" * 999, id="NUL padding"),
        pytest.param(CLEAN.replace("café", "Jürgen").encode("cp1252"), id="also valid as GBK"),
        pytest.param(CLEAN.replace("café", "训练").encode("gbk"), id="a GBK comment"),
        pytest.param(CLEAN.replace("café", "проверка очереди").encode("cp1251"), id="Cyrillic"),
        pytest.param(
            CLEAN.replace("café", "")
            .replace("check}", "check, annotations: {by: Jürgen}}")
            .encode("cp1252"),
            id="an accent in an annotation",
        ),
        pytest.param(f"---\n---\n# nothing\n---\n{CLEAN}\t\n---\n", id="empty documents"),
        pytest.param(f"{CLEAN}---\napiVersion: v1\nkind: Namespace\n", id="other kinds"),
        pytest.param(yaml.safe_dump(AS_LIST), id="kubectl get -o yaml"),
        pytest.param(json.dumps(AS_LIST, indent="\t"), id="JSON with tabs"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    assert load(tmp_path, content) == load(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("2m", "5s", "spec.interval: must be at least 10s"),
        ("2m", "120", "spec.interval: must be a duration such as 90s"),
        ("interval: 2m", "failOn: [stuck]", r"spec.failOn\[0\]: must be 'STUCK'"),
        ("interval: 2m", "backend: other", "no DiagnosisBackend named other"),
        ("interval: 2m", "fail_on: [STUCK]", "did you mean failOn"),
        ("  interval", "interval", "should it be under spec"),
        ("  interval", "\tinterval", "line 17 .* spaces, not tabs"),
        ("https:", "http:", "allowInsecure"),
        ("{name: check}", "{}", "metadata.name: is required"),
        ("DiagnosisRequest", "DiagnosisRequests", "kind: must be"),
        ("kind: Secret", "kind: SECRET", "kind: must be"),
        ("kind: Secret", "kind: Secret.", "kind: must be"),
        ("kind: Secret", "kind: \uff33ecret", "kind: must be"),
        ("v1alpha1", "v2", "apiVersion: must be"),
        ("YQ==", "hunter2!", "data.clientId: is not base64"),
        ("YQ==}", "hunter2: [", "is not valid YAML"),
        ("---\n", "", "is a --- missing"),
        (CLEAN, "", "holds no DiagnosisRequest"),
        (CLEAN, "\x00\x01\x02\x03\x04", "not YAML or JSON"),
        (CLEAN, "[" * 100_000, "nest"),
        (CLEAN, BOMB, "more than 2,000,000 values"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_names_the_file_the_field_and_the_fix(tmp_path, old, new, words):
    with pytest.raises(CommandError, match=rf"in\.yaml: .*{words}") as caught:
        load(tmp_path, CLEAN.replace(old, new))
    assert "hunter2" not in str(caught.value)


def watch(prefix, comment=""):
    return CLEAN.replace("café", comment) + f"  watch: {{namePrefix: {prefix} }}\n"


@pytest.mark.parametrize(
    ("prefix", "comment", "encoding"),
    [
        ("训练", "", "utf-8"),
        ("é½¾", "±§¶™©®" * 20, "utf-8"),
        ("训练", "训练任务", "utf-16-le"),
        ("训练", "监控所有训练任务的排队情况 每两分钟检查一次", "gbk"),
        ("训练𠮷", "监控所有训练任务的排队情况", "gb18030"),
        ("训练", "", "gbk"),
        ("café", "", "cp1252"),
        ("müller", "", "cp1252"),
        ("müller", "Größe in €, geprüft", "cp1252"),
    ],
)
def test_a_value_keeps_its_characters(tmp_path, prefix, comment, encoding):
    (request,) = load(tmp_path, watch(prefix, comment).encode(encoding)).requests
    assert request.spec.watch.name_prefix == prefix


def test_a_code_page_is_named_because_it_is_a_guess(tmp_path, capsys):
    load(tmp_path, watch("über").encode("cp1252"))
    assert "in.yaml: is not UTF-8, and was read as Windows-1252" in capsys.readouterr().err


def test_an_unknown_encoding_is_refused(tmp_path):
    content = b"# \x81\nkind: x\n\n"
    with pytest.raises(CommandError, match=r"in\.yaml: is not text in a known encoding"):
        load(tmp_path, content)
