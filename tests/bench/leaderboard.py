"""A leaderboard of four kits that gains a model each week, and the same answers as one run for each kit."""

import random
from datetime import date, timedelta

from generator.library.survey import survey
from generator.project.layout import Project, file_info
from generator.project.releases import new_release
from generator.project.releases.audit import Audit
from generator.project.releases.drafts import find_drafts
from generator.project.releases.publication import Publication
from generator.project.settings import read_settings
from tests.bench.workloads import ORDER_RULES, ORDER_SCHEMA, order_case, order_output, rows_on
from tests.support.projects import make_project, manifest

KITS = ("orders", "returns", "parcels", "invoices")


def weekly(root, models, cases=1000):
    """Each model has a run of its own on each kit, and each week's runs are one release."""
    _scored(root, [[number] for number in range(models)], cases)
    _release_run_by_run(root, models)


def at_once(root, models, cases=1000):
    _scored(root, [range(models)], cases)
    _release_run_by_run(root, 1)


def _scored(root, runs, count):
    """`runs` has the numbers of each run's models. Beside each kit is the table of one more model, for `add`."""
    project = make_project(root)
    for kit in KITS:
        rng = random.Random(kit)
        cases = [order_case(number, rng) for number in range(count)]
        project.add_kit(f"kits/{kit}/v1", cases, ORDER_SCHEMA, ORDER_RULES)
        project.write(f"{kit}.jsonl", [{"id": case["id"], "reply": order_output(case, rng)} for case in cases])
        for week, numbers in enumerate(runs):
            names = [f"model-{number}" for number in numbers]
            rows = [row for name in names for row in rows_on(cases, [name], 1, order_output, rng)]
            project.score(
                rows, manifest(names, run_id=f"week-{week}", started_at=f"{_day(week)}T09:00:00Z"), kit=kit
            ).ok()
    project.write("site/guides/note.md", "# A note\n\nIt got [](evidence:orders/v1/week-0#model-0.task-acceptance).\n")


def _day(week):
    return date(2026, 1, 5) + timedelta(weeks=week)


def _release_run_by_run(root, weeks):
    """Write the releases directly, since `release` would check the whole site each time. `build` checks them all."""
    released = Publication(Project(root))
    drafts = find_drafts(released).releasable
    library = survey(released.including(drafts), read_settings(released.project), lambda step: None)
    for week in range(weeks):
        paths = [path for path in drafts if (file_info(path).subject.run or "week-0") == f"week-{week}"]
        audit = Audit(Publication(Project(root), drafts=paths), lambda step: None)
        audit.kit_counts, audit.receipt_counts = library.audit.kit_counts, library.audit.receipt_counts
        models = [
            model for run in library.runs.values() if run.run_id == f"week-{week}" for model in run.models.values()
        ]
        record = new_release.make_record(audit, {}, models, {}, "This week's model.", _day(week).isoformat())
        new_release.append(audit.publication, record)
