"""Which configurations several files hold between them."""

from generator.evidence.problems import Problems, listed, refusal, shown
from generator.importers.log import Log, Setup

ONE_FOR_EACH_FILE = "give --configuration once for each file, in the files' order"
_MUST_AGREE = ("model_id", "route", "parameters", "prompt_version")


def name_configurations(logs: list[Log], chosen: list[str], fallback: str) -> list[str]:
    """Give each setup its final name. `chosen` is empty, one name for all the files, or a name for each."""
    for log, name in zip(logs, chosen * len(logs) if len(chosen) == 1 else chosen, strict=False):
        if len(log.setups) > 1:
            cause = f"--configuration would merge this file's configurations, {listed(s.name for s in log.setups)}"
            raise refusal(log.file, "", cause, "Leave it out: they keep these names.")
        for setup in log.setups:
            setup.name = name
    names = list(dict.fromkeys(setup.name for log in logs if log.records for setup in log.setups if setup.name))
    for log in logs:
        for setup in log.setups:
            if setup.name is None and log.records and len(names) > 1:
                cause = f"this file names no model, so it could belong to any of {listed(names)}"
                raise refusal(log.file, "", cause, f"Say which: {ONE_FOR_EACH_FILE}.")
            setup.name = setup.name or next(iter(names), fallback)
    return names or [fallback]


def merge_setups(logs: list[Log]) -> list[Setup]:
    """One setup for each name. Files that contradict each other are not one configuration."""
    problems = Problems()
    merged: dict[str | None, Setup] = {}
    for log in logs:
        for setup in log.setups if log.records else ():
            whole = merged.setdefault(setup.name, Setup(setup.name))
            for key in _MUST_AGREE:
                before, found = getattr(whole, key), getattr(setup, key)
                if before is None:
                    setattr(whole, key, found)
                elif found not in (None, before):
                    cause = (
                        f"the {key} of {shown(setup.name)} is {shown(found)}, but {shown(before)} in an earlier file"
                    )
                    problems.add(log.file, "", cause, f"To keep them apart, {ONE_FOR_EACH_FILE}.")
            whole.sdk_version = _both(whole.sdk_version, setup.sdk_version)
            whole.retry_policy = _both(whole.retry_policy, setup.retry_policy)
            whole.batched |= setup.batched
            whole.off_list_price |= setup.off_list_price
            whole.notes += [note for note in setup.notes if note not in whole.notes]
            whole.disclosures.update(setup.disclosures)
            whole.unlogged_retries.update(setup.unlogged_retries)
    problems.raise_any()
    return list(merged.values())


def _both(first: str | None, second: str | None) -> str | None:
    return f"{first} / {second}" if first and second and second not in first.split(" / ") else first or second
