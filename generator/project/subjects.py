"""What a page, a citation or a notice is about."""

import re
from typing import Literal, NamedTuple

SubjectKind = Literal["kit", "version", "run", "guide", "notice", "image"]

_VERSION = re.compile(r"v[0-9]+")


class Subject(NamedTuple):
    """A kit, version, run, guide, notice or image, written as kit, kit/v1, kit/v1/run, guides/slug and so on."""

    kind: SubjectKind
    name: str  # a kit's name, a guide's or notice's slug, or an image's path
    version: str = ""  # like v1
    run: str = ""  # a run's slug

    @classmethod
    def parse(cls, text: str) -> "Subject":
        """The subject that a text names, whether or not it exists. A kit may itself be called guides."""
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
        """The kit version of a version or a run, as kit/v1. Empty for any other subject."""
        return f"{self.name}/{self.version}" if self.kind in ("version", "run") else ""

    @property
    def kit(self) -> "Subject":
        """The kit of a kit version or a run."""
        return Subject("kit", self.name)

    @property
    def kit_version(self) -> "Subject":
        """The kit version of a run. Any other subject gives itself."""
        return Subject("version", self.name, self.version) if self.kind == "run" else self

    def is_within(self, other: "Subject") -> bool:
        """Whether `other` is this subject, or the kit version or kit that it belongs to."""
        return other in (self, self.kit_version) or (bool(self.ref) and other == self.kit)
