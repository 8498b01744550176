"""Runs the commands in README.md and docs/*.md, and checks the output that those pages show.

Writing a page
    A `console` block holds `$ command` lines, each with its real output under it. Write the
    commands alone, and `make manual ARGS=docs/PAGE.md` fills in the output. To shorten it, replace
    lines with a line of `...`, which later rewrites keep. Times, ages, generated names, ports and
    line breaks are not compared.

    A page's commands run in order. Each gets a new Bash, so `cd` and `export` do not last, but
    pipes and `echo $?` work. A plain `kubectl triage` or `gputriage` line runs as a fork, which
    is several times quicker.

    A command that cannot run here goes in an `sh` block, with no output. In those blocks and in
    inline code, gputriage's subcommands and flags are checked to exist.

Writing a stage
    A stage is the world in which a page's commands run, and is one file in `stages/`. It has
    `PAGES`, the paths of its pages, and a context manager `stage(folder)`. That puts any files
    into the empty `folder`, starts its servers, waits until they have settled, and yields a
    `Terminal`. A page has one stage. The pages of a stage share one run of it, so none may depend
    on what another changes. Starting a cluster takes seconds, so prefer a stage that exists.
"""

import re
import shlex

import pytest
import typer.main

from gputriage.cli.main import app
from tests.manual import pages
from tests.manual.staging import STAGES, differences, terminal_on

# Up to the end of the line, a comment, or the shell's next operator.
_OUR_COMMAND = re.compile(
    r"(?:^|[|&;(] *)(?:\w+=\S+ +)*(kubectl triage|gputriage(?= ))(.*?)(?= [|&>#]|[;)]|$)",
    re.MULTILINE,
)


@pytest.mark.parametrize("stage", STAGES)
def test_commands_print_what_the_pages_show(stage):
    with terminal_on(stage) as terminal:
        found = [each for page in STAGES[stage].PAGES for each in differences(page, terminal)]
    if found:
        advice = "If the new output is right, run `make manual`."
        pytest.fail("\n\n".join([*found, advice]), pytrace=False)


@pytest.mark.parametrize("page", pages.PAGES)
def test_a_page_that_shows_output_has_one_stage(page):
    stages = [name for name, stage in STAGES.items() if page in stage.PAGES]
    assert len(stages) == (1 if pages.examples(pages.read(page)) else 0), stages


def unknown_words(text):
    """The subcommands and flags that gputriage lacks, in the `sh` blocks and inline code."""
    root = typer.main.get_command(app)
    inline = [" ".join(each.split()) for each in re.findall(r"`([^`]+)`", pages.prose(text))]
    code = "\n".join([*pages.blocks(text, "sh"), *inline]).replace("\\\n", " ")
    unknown = []
    for program, rest in _OUR_COMMAND.findall(code):
        words = ["ask"] * (program == "kubectl triage") + shlex.split(rest)
        command = root if words[0].startswith("-") else root.commands.get(words[0])
        if command is None:
            unknown.append(words[0])
            continue
        known = {"-h", "--help"}.union(*(p.opts + p.secondary_opts for p in command.params))
        flags = [word.partition("=")[0] for word in words if re.match(r"--?[a-zA-Z]", word)]
        unknown += [flag for flag in flags if flag not in known]
    return unknown


@pytest.mark.parametrize("page", pages.PAGES)
def test_commands_that_are_not_run_have_real_subcommands_and_flags(page):
    assert unknown_words(pages.read(page)) == []


def test_a_wrong_subcommand_or_flag_is_noticed():
    text = (
        "Try `gputriage lgos` or `kubectl triage jobs\n--sinse 1h`.\n\n"
        "```sh\nhelm template -s x | kubectl triage -f - \\\n  --fail=FAILED | tee -a out\n```\n"
    )
    assert sorted(unknown_words(text)) == ["--fail", "--sinse", "lgos"]


@pytest.mark.parametrize(
    ("shown", "printed", "is_same"),
    [
        ("for 3s, since 2026-01-02T03:04:05Z\n", "for 1m2s,\nsince 2027-11-12T13:14:15Z\n", True),
        ("pod train-x7k2p at 127.0.0.1:80\n", "pod train-b9qzw at 127.0.0.1:4321\n", True),
        ("first\n...\nlast\n", "first\nsecond\nthird\nlast\n", True),
        ("first\n...\nlast\n", "first\nsecond\n", False),
        ("first\n", "first\nsecond\n", False),
        ("6 of 16 free\n", "7 of 16 free\n", False),
        ("", "error: no such job\n", False),
    ],
)
def test_only_what_differs_between_runs_is_ignored(shown, printed, is_same):
    assert pages.agrees(shown, printed) is is_same


def test_a_rewrite_leaves_out_the_same_lines_as_before():
    page = "1. Ask:\n\n   ```console\n   $ ask\n   old\n   ...\n   last\n   ```\n"
    (example,) = pages.examples(page)
    output = pages.refreshed(example.output, "new\nsecond\nthird\nlast\n")
    assert pages.with_outputs(page, [output]) == page.replace("old", "new")
