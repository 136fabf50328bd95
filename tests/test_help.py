"""`--help` lists the commands under headings, and every option says what it is for."""

import re

import pytest

from generator.cli.usage import make_parser
from tests.support.projects import cli
from tests.support.words import jargon_in

COMMANDS = make_parser()[1].parsers


def test_help_lists_each_command_once_and_leads_with_the_usual_five():
    listed = re.findall(r"^  ([a-z]+) +\w", cli("--help").ok().out, re.MULTILINE)
    assert listed[:5] == ["init", "add", "serve", "release", "build"]
    assert sorted(listed) == sorted(COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_commands_help_has_an_example_and_no_jargon(command):
    printed = cli(command, "--help").ok().out
    assert f"example:\n  evidence-generator {command}" in printed
    assert not jargon_in(printed)
