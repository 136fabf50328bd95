"""Pages name every grader that a figure rests on, and do not take a grader's field for part of the reply."""

from tests.support.html import read_page
from tests.support.projects import shared


def test_a_score_beside_recomputed_verdicts_is_a_recorded_grade(project):
    project.run("add", "tickets", shared("data/harnesses/inspect-alpha.json"), "--run-id", "first").ok()
    project.publish()
    text = read_page(project, "kits/tickets/v1/receipts/first/index.html").text()
    assert "are as graded by Inspect's schema. They are counted here" in text
    assert "none is recorded" not in text
    assert "with the fields ticket_id, category, urgency, requested_action." in text


def test_the_overall_claim_names_its_graders(project):
    rows = [f"{model},Q{n},a,{n < right}" for model, right in (("one", 35), ("two", 5)) for n in range(40)]
    project.write("results.csv", "\n".join(["model,question,output,verdict", *rows]))
    for kit in ("first", "second"):
        project.run("add", kit, "results.csv", "--graded-by", "a scripted judge").ok()
    project.write("site/guides/g.md", "# G\n\n[=](evidence:#overall).\n")
    project.publish()
    assert (
        "(the mean of first and second; as graded by a scripted judge)"
        in read_page(project, "guides/g/index.html").text()
    )


def test_expected_actions_stand_beside_an_agents_verdicts(project):
    rows = [{"task": f"T{n}", "output": "Done.", "reward": n, "actions": [{"name": "cancel"}] * n} for n in range(2)]
    project.write("trials.json", rows)
    options = ["--input", "task", "--reply", "output", "--verdict", "reward", "--expected", "actions"]
    assert "accepted 1 of 2" in project.run("add", "agent", "trials.json", *options).ok().out
    assert '[{"name": "cancel"}]' in project.read("kits/agent/v1/fixture.jsonl")
