"""The published JSON Schemas, as an editor would apply them."""

from functools import cache

from jsonschema import Draft202012Validator

from generator.project.editor_schemas import published_schemas


@cache
def _validator(name):
    return Draft202012Validator(published_schemas()[name])


def fits(value, name):
    return _validator(name).is_valid(value)
