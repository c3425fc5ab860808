"""The docs' examples run, in order, and their links lead somewhere.

A `python` block is run. So is each `olsim` line of an `sh` block. A block with a title is first
written to the file that the title names.
"""

import re
import shlex
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from olsim.cli import application
from olsim.experiment.origin import typed
from olsim.formats.files import sparing_inputs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def examples(page):
    for language, title, text in BLOCK.findall(page.read_text("utf-8")):
        if title or language == "python":
            yield language, title, text
        elif language == "sh":
            lines = text.replace("\\\n", " ").splitlines()
            yield from (("sh", "", line) for line in lines if line.startswith("olsim "))


def run_command(arguments):
    """In this process, for most of a short command's time goes on starting Python."""
    with sparing_inputs(), typed(arguments):
        result = CliRunner().invoke(application(), arguments, input="", catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda p: p.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    names = {"__name__": "example"}
    for language, title, text in examples(page):
        if title:
            Path(title).write_text(text, "utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), names)
        else:
            run_command(shlex.split(text, comments=True)[1:])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
