"""Logs that come numbered, shredded or in a table of an unknown layout."""

import pytest

from gputriage.logs.analyse import analyse, analyse_files
from tests.logs.cause.evidence import OOM, crashed
from tests.logs.samples import steps

THREAD = [
    "Exception in thread Thread-{}:",
    "Traceback (most recent call last):",
    '  File "/usr/lib/python3.11/threading.py", line 1045, in _bootstrap_inner',
    "    self.run()",
    '  File "/app/writer.py", line 20, in run',
    "    self.queue.get()",
    "OSError: handle is closed",
]


@pytest.mark.parametrize("threads", [2, 3, 5])
def test_shredded_tracebacks_of_threads_end_nothing(threads):
    shreds = "\n".join(line.format(number) for line in THREAD for number in range(threads))
    log = f"{steps(1, 9)}\n{shreds}\n"
    assert analyse({"a": [log]}).outcome == "Unresolved"
    result = analyse({"a": [log + crashed("ValueError: six dimensions")]})
    assert result.outcome == "Failed"
    assert result.findings[0].message.endswith("ValueError: six dimensions")


@pytest.mark.parametrize("form", ["{}:{}", "{}-{}", "logs/train.log:{}:{}", "{:6}\t{}"])
def test_numbered_lines_read_as_the_plain_log_does(form):
    lines = f"{steps(1, 9)}\n{crashed(OOM)}".splitlines()
    result = analyse({"a": ["\n".join(form.format(*each) for each in enumerate(lines, 95))]})
    assert (result.outcome, result.failure.reason) == ("Failed", "CudaOutOfMemory")
    assert result.progress.step == 8


@pytest.mark.parametrize(
    ("name", "text", "is_a_gap"),
    [
        ("export.csv", f"wann,was\n1,starting\n2,{OOM}\n", True),
        ("export.tsv", "a\tb\tc\n1\tINFO\tloading the model\n", True),
        ("export.jsonl", '{"wann": "09:30:00", "was": "ValueError: no data"}\n', True),
        ("metrics.csv", "step,epoch,loss\n1,0,2.5\n2,0,2.4\n", False),
        ("gpus.csv", "timestamp, name\n2026/03/14 09:30:00, NVIDIA H100 80GB HBM3\n", False),
        ("results.jsonl", '{"task": 1, "result": "AssertionError: wrong sum"}\n', False),
    ],
)
def test_unread_log_text_in_a_folder_is_a_gap(tmp_path, name, text, is_a_gap):
    (tmp_path / "train.log").write_text(steps(1, 9))
    (tmp_path / name).write_text(text)
    gaps = analyse_files([str(tmp_path)]).gaps or []
    assert [name in each.message for each in gaps] == [True] * is_a_gap
