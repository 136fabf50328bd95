"""docs/tutorial.md, followed to the letter."""

import re
import shlex
import shutil
from pathlib import Path

from tests.support.projects import REPOSITORY, Project, cli

BLOCK = re.compile(r"(?P<lead>[^\n]*)\n\n```(?P<language>\w+)\n(?P<body>.*?)```", re.DOTALL)


def test_the_tutorial_leads_to_a_cited_figure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (REPOSITORY / "docs/tutorial.md").read_text(encoding="utf-8")
    blocks = BLOCK.findall(page)
    assert len(blocks) == page.count("```") // 2
    here, printed = Project(Path()), ""
    for lead, language, body in blocks:
        if language == "sh":
            printed = "".join(follow(shlex.split(line), monkeypatch) for line in body.splitlines())
        elif language == "text":
            assert body.strip() in printed
        elif change := re.search("In `(.+?)`, change the line `(.+?)`", lead):
            here.edit(change[1], change[2], body.strip())
        else:
            here.write(re.search("Save \\w+ as `(.+?)`", lead)[1], body)
    guide = here.page("guides/measures/index.html")
    assert re.search(
        r'<a [^>]*href="[^"]*measures/v1/receipts/first/[^"]*#demo.task-acceptance"[^>]*>[^<]*4 of 6', guide
    )
    assert "close enough" in here.page("kits/measures/v2/index.html")


def follow(words, monkeypatch):
    match words:
        case ["cd", folder]:
            monkeypatch.chdir(folder)
        case ["rm", "-r", folder]:
            shutil.rmtree(folder)
        case _:
            assert words[0] == "evidence-generator"
            return cli(*words[1:]).ok().out
    return ""
