"""A log store's export reads as the plain log does, or leaves a gap that names the cause."""

import csv
import gzip
import html
import io
import json
import lzma
import tarfile
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from gputriage.logs.analyse import analyse_files
from gputriage.logs.files.decoding import zstd
from gputriage.logs.files.errors import BadInputError
from gputriage.logs.files.reading import LogFiles

LINES = [
    *(f"step {n} | loss 2.5" for n in range(1, 21)),
    "Traceback (most recent call last):",
    '  File "/app/train.py", line 88, in <module>',
    "    step(batch)",
    "KeyError: 'labels; ids'",
]
PLAIN = "".join(f"{line}\n" for line in LINES)
START = datetime(2026, 3, 1, 12, 59, 50, tzinfo=UTC)
ENTRIES = [(START + timedelta(seconds=n), line) for n, line in enumerate(LINES)]
POD = "train-0"


def iso(time):
    return f"{time:%FT%T}.000Z"


TABLES = {
    "Grafana": lambda t, line: {"labels": json.dumps({"app": "a", "pod": POD}), "Time": f"{t:%F %T}", "Line": line, "tsNs": f"{t.timestamp():.0f}000000000", "id": "1_a"},
    "Kibana": lambda t, line: {"@timestamp": f"{t:%b %-d, %Y @ %T}.000", "kubernetes.pod.name": POD, "message": line, "log.level": "-"},
    "Datadog": lambda t, line: {"Date": iso(t), "Host": POD, "Service": "train", "Content": line},
    "Azure": lambda t, line: {"TimeGenerated [UTC]": f"{t:%-m/%-d/%Y, %-I:%M:%S.000 %p}", "Computer": "aks-1", "PodName": POD, "LogMessage": line},
    "SLS": lambda t, line: {"__source__": "10.0.0.1", "__tag__:_pod_name_": POD, "__time__": int(t.timestamp()), "_source_": "stderr", "content": line},
    "Splunk": lambda t, line: {"_raw": line, "_time": f"{t:%FT%T.000%z}", "host": "node-1", "k8s.pod.name": POD},
}  # fmt: skip
RECORDS = {
    "Filebeat": lambda t, line: {"@timestamp": iso(t), "log": {"offset": 9}, "stream": "stderr", "message": line, "kubernetes": {"pod": {"name": POD}}},
    "Elasticsearch": lambda t, line: {"_index": "logs", "_source": RECORDS["Filebeat"](t, line)},
    "Splunk": lambda t, line: {"preview": False, "result": {"_raw": line, "_time": f"{t:%F %T}.000 UTC", "host": POD}},
    "Datadog": lambda t, line: {"type": "log", "attributes": {"message": line, "timestamp": iso(t), "host": "i-1", "tags": ["env:a", f"pod_name:{POD}"]}},
    "Azure": lambda t, line: {"TimeGenerated": iso(t), "PodName": POD, "LogMessage": line},
    "SLS": TABLES["SLS"],
    "renamed": lambda t, line: {"Time": iso(t), "Pod": POD, "Msg": line},
}  # fmt: skip


def table(row_of=TABLES["Kibana"], entries=ENTRIES, header=str, **dialect):
    rows, text = [row_of(*entry) for entry in entries], io.StringIO()
    csv.writer(text, **dialect).writerows([map(header, rows[0]), *(r.values() for r in rows)])
    return text.getvalue()


def json_lines(row_of, entries=ENTRIES):
    return "".join(json.dumps(row_of(*entry)) + "\n" for entry in entries)


def each_line(form):
    return "".join(f"{form(*entry)}\n" for entry in ENTRIES)


@pytest.fixture
def read(tmp_path):
    """Gives each pod's text, and the gaps."""

    def read(content, name="export"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        files, texts = LogFiles(), {}
        for batch in files.read_paths([str(tmp_path / name)]):
            pod = batch.stream.pod.rpartition("/")[2]
            texts[pod] = texts.get(pod, "") + batch.text
        return texts, " ".join(files.gaps)

    return read


@pytest.mark.parametrize("entries", [ENTRIES, ENTRIES[::-1]], ids=["oldest first", "newest first"])
class TestEachStore:
    @pytest.mark.parametrize("store", TABLES)
    def test_a_table(self, read, store, entries):
        assert read(table(TABLES[store], entries)) == ({POD: PLAIN}, "")

    @pytest.mark.parametrize("store", RECORDS)
    def test_json_lines(self, read, store, entries):
        assert read(json_lines(RECORDS[store], entries)) == ({POD: PLAIN}, "")

    @pytest.mark.parametrize(
        ("store", "document"),
        [
            ("Elasticsearch", lambda rows: {"took": 3, "hits": {"total": 24, "hits": rows}}),
            ("Splunk", lambda rows: {"messages": [], "results": [row["result"] for row in rows]}),
            ("Datadog", lambda rows: {"data": rows, "meta": {}}),
            ("Azure", list),
            ("SLS", list),
        ],
    )
    def test_a_document(self, read, store, document, entries):
        rows = [RECORDS[store](*entry) for entry in entries]
        assert read(json.dumps(document(rows), indent=2)) == ({POD: PLAIN}, "")


@pytest.mark.parametrize(
    "content",
    [
        *(table(delimiter=separator) for separator in ";\t|"),
        table(header=str.upper),
        table(header=lambda name: f" {name.replace('.', ' ').title()} "),
        table(quoting=csv.QUOTE_ALL).replace('","', '", "'),
        table(lineterminator=",,\n,,,,,\n"),
        table(entries=ENTRIES[:9]) + table(entries=ENTRIES[9:]),
        f"sep=,\n{table()}",
        f"Logs of the run,,,\nExported by,ops,,\n\n{table()}",
        table(delimiter="\t").encode("utf-16"),
    ],
    ids=range(11),
)
def test_a_table_as_a_spreadsheet_saves_it(read, content):
    texts, gaps = read(content)
    assert (texts[POD], gaps) == (PLAIN, "")


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.replace(" ", "\xa0"),
        json_lines(lambda t, line: {"time": iso(t), "log": line.replace(" ", "\xa0")}),
        each_line(lambda t, line: f"> {line}"),
        each_line(lambda t, line: f"{t:%b %d %T} {line}"),
        each_line(lambda t, line: f"export\tRun the job\t{iso(t)} {line}"),
    ],
    ids=["web page", "web page in JSON", "quoted", "ts", "gh run view"],
)
def test_a_log_as_people_copy_it(read, content):
    assert read(content) == ({"export": PLAIN}, "")


def test_a_spreadsheets_count_of_days_is_a_time(tmp_path):
    def row(time, line):
        return {"Time": f"{time.timestamp() / 86_400 + 25_569:.10f}", "Line": line}

    (tmp_path / "a.csv").write_text(table(row))
    assert analyse_files([str(tmp_path / "a.csv")]).progress.step_time == 1


def test_a_document_is_refused(read):
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("xl/sharedStrings.xml", f"<t>{html.escape(PLAIN)}</t>")
    for content in (workbook.getvalue(), f"%PDF-1.4\n{PLAIN}", f"{{\\rtf1\\ansi {PLAIN}}}"):
        with pytest.raises(BadInputError, match="save it as plain text"):
            read(content)


@pytest.mark.parametrize(
    "text", [f"sample: {PLAIN!r}\n", f'saving...  File "/app/a.py", line 3, in <module>\n{PLAIN}']
)
def test_a_quoted_traceback_or_one_damaged_frame_leaves_no_gap(read, text):
    assert read(text) == ({"export": text}, "")


def test_json_lines_that_were_cut_out_of_an_array(read):
    assert read(json_lines(RECORDS["Filebeat"]).replace("\n", ",\n")) == ({POD: PLAIN}, "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table(lambda t, line: {"when": iso(t), "what": line}), "no known column"),
        (table().partition("\n")[2].replace("Mar 1, 2026 @", "2026-03-01"), "no known column"),
        (table(lambda t, line: {"time": f"{t:%d/%m/%y %H:%M}", "log": line}), "'01/03/26 12:59'"),
        (table()[:-60], "cut short inside a quoted cell"),
        (json_lines(lambda t, line: {"when": iso(t), "what": line}), "JSON of an unknown layout"),
        (json.dumps({"tables": [{"rows": LINES}]}, indent=1), "JSON of an unknown layout"),
        (json_lines(lambda t, line: [t.second, "o", line]), "JSON of an unknown layout"),
        (json_lines(RECORDS["Filebeat"])[:-60], "record that is cut short"),
        (each_line(lambda t, line: f"{t.second}.1s\t7\t{line}"), "unknown prefix"),
        (each_line(lambda t, line: f"time={iso(t)} msg={json.dumps(line)}"), "unknown prefix"),
        (each_line(lambda t, line: f"---\ntextPayload: '{line}'"), "unknown prefix"),
        (f"<pre>{html.escape(PLAIN)}</pre>", "unknown prefix"),
    ],
    ids=range(12),
)
def test_what_is_not_understood_leaves_a_gap(read, content, cause):
    assert cause in read(content)[1]


@pytest.mark.parametrize(
    "form",
    [
        lambda t, line: f"{t:%F %T},123 INFO {line}",
        lambda t, line: f"{t:%F %T}.123 | INFO | {line}",
        lambda t, line: f"step {t.second}, loss 2.5, lr 0.1",
        lambda t, line: json.dumps({"time": iso(t), "level": "info", "message": line}),
        lambda t, line: json.dumps({"time": iso(t), "step": t.second, "loss": 2.5}),
    ],
)
def test_a_programs_own_format_is_read_as_it_stands(read, form):
    text = "".join(f"{form(*entry)}\n" for entry in ENTRIES[:20])
    assert read(text) == ({"export": text}, "")


@pytest.mark.parametrize(
    "start", ["=== LOG ===\n", "12:00:01 | Content\n", '{"lr": 0.1}\n{"seed": 1}\n']
)
def test_a_plain_log_is_no_export_for_how_it_starts(read, start):
    assert read(start + PLAIN) == ({"export": start + PLAIN}, "")


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress, zstd.compress])
def test_a_cut_compressed_file_leaves_a_gap(read, compress):
    data = compress("".join(f"step {n} loss {n * 7919 % 997}\n" for n in range(20_000)).encode())
    texts, gaps = read(data[: len(data) * 3 // 4])
    assert texts["export"].startswith("step 0 loss 0\n")
    assert "is a compressed file that is cut short" in gaps


@pytest.mark.parametrize("size", [700, 1024, 1100])
def test_a_cut_tar_is_refused_even_between_its_members(read, size):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name in ("a.log", "b.log"):
            member = tarfile.TarInfo(name)
            member.size = 400
            archive.addfile(member, io.BytesIO(PLAIN.encode()))
    with pytest.raises(BadInputError, match="is a damaged archive"):
        read(data.getvalue()[:size])


def test_a_notebook_is_read_by_its_outputs(tmp_path):
    traceback = [
        "\x1b[0;31m" + "-" * 75 + "\x1b[0m",
        "\x1b[0;31mKeyError\x1b[0m" + " " * 34 + "Traceback (most recent call last)",
        "Cell \x1b[0;32mIn[3], line 1\x1b[0m\n\x1b[0;32m----> 1\x1b[0m step(batch)\n",
        "\x1b[0;31mKeyError\x1b[0m: 'labels'",
    ]
    outputs = [
        {"output_type": "stream", "text": [f"{line}\n" for line in LINES[:20]]},
        {"output_type": "error", "ename": "KeyError", "evalue": "'labels'", "traceback": traceback},
    ]
    cells = [{"source": ["# CUDA out of memory"], "outputs": outputs}]
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": cells, "nbformat": 4}, indent=1))
    result = analyse_files([str(tmp_path / "a.ipynb")])
    assert (result.failure.category, result.progress.step) == ("Runtime", 20)
    assert result.findings[0].evidence[0].text == "KeyError: 'labels'"
