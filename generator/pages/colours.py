"""The site's colours, from templates/colours.yaml: as CSS variables for pages, and as plain values for SVG files."""

import re

from generator.evidence.problems import refusal, shown, suggestion
from generator.evidence.records.decoder import read_as
from generator.evidence.records.values import Record
from generator.evidence.yamltext import decode_prose, parse_yaml

COLOURS = "colours.yaml"
_FILE = f"templates/{COLOURS}"


class _Stated(Record):
    light: str | None  # None if it lacks its quotes, since YAML then reads a comment
    dark: str | None


class Palette(dict[str, str]):
    """The colours of the light scheme or of the dark one, by name, each written like `#3f8468`."""

    def add(self, name: str, value: str, place: str) -> None:
        if mix := re.fullmatch(r"([0-9]{1,2})% (\S+) on (\S+)", value):
            top, ground = (bytes.fromhex(self._resolved(one, place)[1:]) for one in (mix[2], mix[3]))
            percent = int(mix[1])
            value = "#" + bytes(b + (a - b) * percent // 100 for a, b in zip(top, ground, strict=True)).hex()
        self[name] = self._resolved(value, place)

    def rule(self) -> str:
        """The CSS variables. `:where` gives way to any that a project's style sheet sets itself."""
        return ":where(:root){" + "".join(f"--{name}:{value};" for name, value in self.items()) + "}"

    def _resolved(self, value: str, place: str) -> str:
        if value not in self and not re.fullmatch("#[0-9a-fA-F]{6}", value):
            remedy = (
                'Write "#rrggbb" in quotes, an earlier colour of the built-in file, or a mix like 20% ink on paper.'
            )
            raise refusal(_FILE, place, f"{shown(value)} is no colour", remedy, "shape")
        return self.get(value, value)


class Colours:
    def __init__(self, built_in: bytes, own: bytes) -> None:
        """Read the built-in file, and then a project's own, which replaces some of its colours."""
        stated = _read(built_in)
        for name, colour in _read(own).items():
            if name not in stated:
                raise refusal(_FILE, name, "the theme has no such colour", suggestion(name, stated), "shape")
            stated[name] = colour
        self.light, self.dark = Palette(), Palette()
        for name, colour in stated.items():
            self.light.add(name, colour.light or "", f"{name}.light")
            self.dark.add(name, colour.dark or "", f"{name}.dark")
        self.css = f"\n{self.light.rule()}@media screen and (prefers-color-scheme:dark){{{self.dark.rule()}}}\n"


def _read(data: bytes) -> dict[str, _Stated]:
    return read_as(dict[str, _Stated], parse_yaml(decode_prose(data, _FILE), _FILE) or {}, _FILE)
