"""The source's own verdicts: which of its scorers speaks for it, and who its graders are."""

from generator.evidence.problems import Refused, listed, refusal, shown, suggestion
from generator.evidence.records.attempts import Grade
from generator.evidence.records.manifests import Grader
from generator.ingest.harnesses.log import Judgement, Log, Record


def choose_scorer(log: Log, wanted: str | None) -> str | None:
    """None if the log has no verdicts, or several scorers that disagree and none that leads."""
    names = scorers_of(log)
    if wanted:
        matches = [name for name in names if name == wanted] or [name for name in names if wanted in name.split(",")]
        if not matches:
            cause = f"this log has no verdicts by {shown(wanted)}"
            raise refusal(log.file, "", cause, suggestion(wanted, names), "missing")
        if not _if_unanimous(log, matches):
            raise several_scorers(log, matches)
        return matches[0]
    if log.main_scorer in names:
        return log.main_scorer
    return _if_unanimous(log, names)


def scorers_of(log: Log) -> list[str]:
    return list(dict.fromkeys(name for record in log.records for name in record.judgements))


def several_scorers(log: Log, names: list[str]) -> Refused:
    counts = [
        f"{shown(name)} passes {sum(_passes(record, name) is True for record in log.records):,}" for name in names
    ]
    cause = f"this log has several scorers or filters, which disagree: {', '.join(counts)}"
    return refusal(log.file, "", cause, f"Name the one to take, like --verdict {names[0]}", "ambiguous")


def note_on_scorers(log: Log, chosen: str | None) -> str | None:
    others = [name for name in scorers_of(log) if name != chosen]
    if not others:
        return None
    if chosen is None:
        return f"{log.file} has scorers that disagree, {listed(others)}. --verdict names the one for `source_pass`."
    return f"The source's verdicts are those of {shown(chosen)}. --verdict takes another: {listed(others, 12)}."


class Graders:
    """Gives each grader an ID when it is first met."""

    def __init__(self) -> None:
        self.by_name: dict[str, Grader] = {}

    def grade_of(self, judgement: Judgement) -> Grade:
        name, score = judgement.grader_name, judgement.score
        if name not in self.by_name:
            self.by_name[name] = Grader(f"source-{len(self.by_name) + 1}", judgement.grader_kind, name)
        return Grade(self.by_name[name].id, bool(score) if score in (0, 1) else score, judgement.reason)


def _if_unanimous(log: Log, names: list[str]) -> str | None:
    """The first of the scorers, if they all pass the same replies."""
    agree = all(len({_passes(record, name) for name in names}) <= 1 for record in log.records)
    return names[0] if names and agree else None


def _passes(record: Record, scorer: str) -> bool | None:
    return record.judgements[scorer].score == 1 if scorer in record.judgements else None
