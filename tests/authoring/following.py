"""Following a page of the manual to the letter."""

import contextlib
import io
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from tests.support.html import Html
from tests.support.projects import REPOSITORY, Project, cli

DOCS = REPOSITORY / "docs"
STEP = re.compile(r"(?P<lead>.*?)\n\n(?:```(?P<language>\w+)\n(?P<body>.*?)```|> (?P<quotation>[^\n]+))", re.DOTALL)


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def follow(text, folder, by_hand=lambda lead: None):
    """Do what the text says, starting in `folder`, and return the project in which the reader ends up.

    Shell and Python are run, a block of text must be in what was last printed, and other blocks go into files.
    A quotation must be on the last built page that the text names. `by_hand` is given the prose before each block.
    """
    steps = STEP.findall(text)
    assert sum(bool(language) for _, language, _, _ in steps) == text.count("```") // 2
    here, printed, notebook = Project(Path()), "", {}
    with contextlib.chdir(folder):
        for lead, language, body, quotation in steps:
            by_hand(lead)
            for sample in re.findall(r"\]\((samples/.+?)\)", lead):
                shutil.copy(DOCS / "guide" / sample, ".")
            if quotation:
                assert quotation in Html(here.read(re.findall("`(site/public/.+?)`", lead)[-1])).text()
            elif language == "sh":
                code = int("exits with 1" in lead)
                printed = "".join(run(line, code) for line in body.replace("\\\n", "").splitlines())
            elif language == "python" and not re.search("[Ss]ave [\\w' ]+ as `", lead):
                with contextlib.redirect_stdout(io.StringIO()) as output:
                    exec(body, notebook)
                printed = output.getvalue()
            elif language == "text":
                assert body.strip() in printed, printed
            elif change := re.search("In `(.+?)`, change `(.+?)`", lead):
                here.edit(change[1], change[2], body.strip())
            elif addition := re.search("In `(.+?)`, add this line at the end", lead):
                here.write(addition[1], here.read(addition[1]) + body)
            else:
                here.write(re.search("[Ss]ave [\\w' ]+ as `(.+?)`", lead)[1], body)
        return Project(Path.cwd())


def run(line, code=0):
    program, *arguments = shlex.split(line)
    if program == "cd":
        os.chdir(*arguments)
        return ""
    if program != "evidence-generator":
        offline = os.environ | {"GIT_ALLOW_PROTOCOL": "file"}
        return subprocess.check_output([program, *arguments], env=offline, text=True)
    if arguments == ["serve"]:  # `serve` never ends, so build what it would show
        arguments = ["build", "--drafts"]
    result = cli(*arguments)
    assert result.code == code, result.text
    return result.text
