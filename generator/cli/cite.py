"""`cite`: prints what each article cites, and what is wrong with its links."""

from argparse import Namespace

from generator.cli.project_summary import say_sentences
from generator.cli.terminal import counted, progress, say, say_list, warn
from generator.commands.cite import check_articles
from generator.evidence.problems import Problems
from generator.project.layout import Project


def run(args: Namespace) -> int:
    problems = Problems()
    for article in check_articles(Project(args.root), args.files, progress):
        for warning in article.warnings:
            warn(f"warning: {warning}")
        if not article.problems:
            say(f"{article.file}: {counted(article.links, 'evidence link')} checked, and all agree with the release")
            if article.sentences:
                say("The words around a link are not checked. See that each sentence agrees with its figures:")
                say_sentences(article.file, article.sentences)
        say_list("Your readers should know:", article.notes)
        problems.extend(article.problems)
    problems.raise_any()
    return 0
