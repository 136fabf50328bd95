"""Reading site/site.yaml, the settings for how the site is presented. Changing them needs no release."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from generator.evidence.problems import refusal, shown, suggestion
from generator.evidence.records.values import Record, Text, matching
from generator.evidence.yamltext import read_yaml
from generator.project.layout import Project
from generator.project.models import Model, ModelEntry, models_by_spelling

FILE = "site/site.yaml"
Address = Annotated[str, matching(r"https?://[^\s\"<>?#/]+[^\s\"<>?#]*", "an address like https://example.org/")]


class SiteSettings(Record):
    title: Text
    base_url: Address | None = None
    description: Text | None = None
    models: dict[Text, Text | ModelEntry] = {}  # by model ID; text alone is a name
    overall: list[Text] | None = None  # the kits that the overall figure averages; by default, all of them


class Settings(NamedTuple):
    title: str
    base_url: str = ""  # ends with a slash
    description: str = ""
    models: Mapping[str, Model] = {}  # those that it lists, by each of their spellings
    overall: list[str] | None = None  # the kits that the overall figure averages; None for all

    def model(self, model_id: str) -> Model:
        return self.models.get(model_id) or Model(model_id, model_id)


def read_settings(project: Project) -> Settings:
    if (project.root / FILE).is_symlink():
        raise refusal(FILE, "", "symbolic links are not followed", "Put an ordinary file in its place.")
    if not (project.root / FILE).exists():
        raise refusal(
            FILE, "", "the file is missing", "Create it with one line, like `title: Our evaluations`.", "missing"
        )
    stated = read_yaml(SiteSettings, project.read(FILE), FILE)
    base_url = stated.base_url.removesuffix("/index.html").rstrip("/") + "/" if stated.base_url else ""
    kits = {ref.partition("/")[0] for ref in project.kits} if stated.overall else set()
    for name in stated.overall or ():
        if name not in kits:
            raise refusal(FILE, "overall", f"there is no kit {shown(name)}", suggestion(name, sorted(kits)), "missing")
    models = models_by_spelling(stated.models, FILE)
    return Settings(stated.title, base_url, stated.description or "", models, stated.overall)
