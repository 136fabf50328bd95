"""What `--help` says before a command is chosen."""

from generator.cli.usage.parser import Commands

# What `--help`, `init` and a first `add` say about the three words that a newcomer meets.
GLOSSARY = (
    "A kit is one test: its cases, their expected answers and the rules for scoring.",
    "A receipt is the record of one scored run of a kit, with every answer in it.",
    "A release is permanent: it publishes kits and receipts, which until then are drafts.",
)
_PURPOSE = "Turn model evaluations into a website that a sceptical reader can check."
# How `--help` lists the commands.
HEADINGS = {
    "The commands that most people need": ("init", "add", "serve", "release", "build"),
    "Write a test and run models on it": ("new", "run", "grade", "review"),
    "Read and compare results": ("readout", "compare"),
    "Check before and after publishing": ("check", "cite", "verify"),
    "Correct a mistake": ("revise", "rescore"),
    "Score answers step by step, in place of add": ("import", "assert", "validate"),
    "Customise the project": ("theme", "schemas"),
}


def overview(commands: Commands) -> str:
    lines = [_PURPOSE, "", *GLOSSARY]
    for heading, names in HEADINGS.items():
        lines += ["", f"{heading}:", *(f"  {name:10}{commands.parsers[name].description}" for name in names)]
    return "\n".join(lines)
