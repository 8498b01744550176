"""What `-o csv` prints, and what it says on standard error."""

import csv
import io

import pytest

from gputriage.cli.options import Format
from gputriage.cli.output import print_requests
from gputriage.cli.report.spreadsheet import as_csv
from gputriage.questions.blocks import Sheet
from tests.support.answers import ATTEMPTS, answered, pool
from tests.support.cli import gputriage

GAP = {"source": "GPU samples", "reason": "BackendUnreachable", "message": "it timed out"}
USAGE = {"projects": [{"name": "nlp", "allocated": 1234.5}]}


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


@pytest.fixture
def printed(capsys):
    def run(*requests):
        print_requests(requests, Format.CSV)
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        ("=1+1", '"\'=1+1"'),
        ("\t@SUM(A1)", '"\'@SUM(A1)"'),
        ("-2+3", '"\'-2+3"'),
        ("+x", '"\'+x"'),
        ("a;=1+1", '"a;\'=1+1"'),
        ("007", '"\'007"'),
        ("1e5", '"\'1e5"'),
        ("dec-1", '"\'dec-1"'),
        ("10.0.0.7", '"10.0.0.7"'),
        ('训练, "b"', '"训练, ""b"""'),
        (-2.5, "-2.5"),
        (16.0, "16"),
        (0.1 + 0.2, "0.3"),
        (None, '""'),
    ],
)
def test_text_stays_text_and_numbers_stay_numbers(cell, written):
    assert as_csv([[Sheet(["a"], [[cell]])]]) == f'\ufeff"a"\r\n{written}\r\n'


def test_it_has_the_rows_that_the_text_report_leaves_out(printed):
    pools = [pool(f"p{index}", total=8) for index in range(40)]
    out, err = printed(answered(cluster={"id": "c", "pools": pools}))
    assert [(row["gpus"], row["free_gpus"]) for row in rows_of(out)] == [("8", "")] * 40
    assert err == ""


def test_several_answers_share_one_table(printed):
    job = answered("a", job={"id": "a", "attempts": ATTEMPTS})
    rows = rows_of(printed(job, answered("b", usage=USAGE)).out)
    assert [(row["request"], row["ended_utc"], row["allocated_gpus"]) for row in rows] == [
        ("a", "2026-03-01 06:00:00", ""),
        ("a", "", ""),
        ("b", "", "1234.5"),
    ]


@pytest.mark.parametrize(
    ("status", "warning"),
    [
        ({"verdict": "UNKNOWN", "usage": USAGE}, "the answer is UNKNOWN"),
        ({"usage": USAGE, "gaps": [GAP]}, "not read: GPU samples: it timed out"),
        ({"usage": USAGE, "omitted": {"usage.projects": 3}}, "leaves out 3 more rows"),
        ({"job": {"id": "a", "attempts": ATTEMPTS[1:]}}, "leaves out 1 more row"),
        ({"watch": {"problemCounts": {"Failed": 2}}}, "leaves out 2 more rows"),
        ({"nodes": {}}, "there are no rows. The answer is HEALTHY"),
        ({"verdict": None}, "there are no rows. The answer is NO ANSWER"),
    ],
)
def test_a_table_that_is_not_the_whole_truth_says_so(printed, status, warning):
    assert warning in printed(answered(**status)).err


def test_an_answer_with_no_result_prints_no_table(printed):
    out, err = printed(answered(verdict="UNKNOWN", reason="BackendUnreachable"))
    assert out == ""
    assert "UNKNOWN why: BackendUnreachable" in err


def test_the_log_of_one_run_gives_one_row():
    log = b"step 1 loss 2.5\nstep 2 loss 2.4\nstep 3 loss 2.3\n"
    done = gputriage("logs", "-", "-o", "csv", stdin=log)
    assert done.stdout.startswith('\ufeff"job",')
    assert [row["step"] for row in rows_of(done.stdout)] == ["3"]
