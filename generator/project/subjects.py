"""`Subject` names the kit, kit version, run, guide, notice or image that a page, citation or notice is about."""

import re
from typing import Literal, NamedTuple

SubjectKind = Literal["kit", "version", "run", "guide", "notice", "image"]

_VERSION = re.compile(r"v[0-9]+")


class Subject(NamedTuple):
    """The name of a kit, kit version, run, guide, notice or image, like `pets`, `pets/v1/run-1` or `guides/intro`."""

    kind: SubjectKind
    name: str  # a kit's name, a guide's or notice's slug, or an image's path
    version: str = ""  # like v1
    run: str = ""  # a run's slug

    @classmethod
    def parse(cls, text: str) -> "Subject":
        """Parse a name like `pets/v1/run-1` or `guides/intro`, without checking that it exists.

        A kit may itself be called "guides", so `guides/v1` is read as a kit version.
        """
        name, *below = text.split("/", 2)
        if not below:
            return cls("kit", name)
        if name in ("guides", "notices") and not _VERSION.fullmatch(below[0]):
            return cls("guide" if name == "guides" else "notice", "/".join(below))
        return cls("version" if len(below) == 1 else "run", name, *below)

    def __str__(self) -> str:
        if self.kind in ("guide", "notice"):
            return f"{self.kind}s/{self.name}"
        return f"{self.ref}/{self.run}" if self.kind == "run" else self.ref or self.name

    @property
    def ref(self) -> str:
        """The kit version's name, like `pets/v1`, if this is a kit version or a run. Otherwise ""."""
        return f"{self.name}/{self.version}" if self.kind in ("version", "run") else ""

    @property
    def kit(self) -> "Subject":
        """The kit of a kit version or a run."""
        return Subject("kit", self.name)

    @property
    def kit_version(self) -> "Subject":
        """For a run, the kit version that it belongs to. Anything else is returned unchanged."""
        return Subject("version", self.name, self.version) if self.kind == "run" else self

    def is_within(self, other: "Subject") -> bool:
        """Whether this is `other` or belongs to it: `pets/v1/run-1` is within itself, `pets/v1` and `pets`."""
        return other in (self, self.kit_version) or (bool(self.ref) and other == self.kit)
