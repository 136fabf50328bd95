"""Paths into a JSON value, and the JSON Pointers that name them."""

import re

from generator.evidence.records.values import Json

Steps = tuple[str, ...]


class _Absent:
    def __repr__(self) -> str:
        return "absent"


ABSENT: Json = _Absent()  # stands for a missing member, which is not the same as null
INDEX = re.compile("0|[1-9][0-9]{0,8}")  # a step into a list


def pointer_steps(pointer: str) -> Steps:
    return tuple(step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:])


def pointer_to(path: Steps) -> str:
    return "".join("/" + step.replace("~", "~0").replace("/", "~1") for step in path)


def field_key(path: Steps) -> str:
    """Return a path's name under `fields` in kit.yaml: `city` at the top level, or `/address/city` if nested."""
    if len(path) == 1 and not path[0].startswith("/"):
        return path[0]
    return pointer_to(path)


def field_path(key: str) -> Steps:
    """Turn a name under `fields` in kit.yaml into a path: `/address/city` gives ("address", "city")."""
    return pointer_steps(key) if key.startswith("/") else (key,)


def follow(value: Json, steps: Steps) -> Json:
    for step in steps:
        if type(value) is dict:
            value = value.get(step, ABSENT)
        elif type(value) is list and INDEX.fullmatch(step) and int(step) < len(value):
            value = value[int(step)]
        else:
            return ABSENT
    return value
