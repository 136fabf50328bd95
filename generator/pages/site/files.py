"""Where a site's files go as they are made."""

from collections.abc import Iterable

from generator.pages.site.renderer import SiteFile
from generator.project.site_folder import Create, in_memory


class SiteFiles:
    def __init__(self, create: Create) -> None:
        self.create = create  # for a file that is too large to hold whole
        self.listed_urls: list[str] = []

    def add(self, files: Iterable[SiteFile]) -> None:
        for file in files:
            with self.create(file.url) as stream:
                stream.write(file.data)
            if file.listed:
                self.listed_urls.append(file.url)


class HeldFiles(SiteFiles):
    """In memory: those of a job, which may write nothing itself, or of a preview."""

    def __init__(self) -> None:
        held: list[SiteFile] = []
        super().__init__(in_memory(lambda url, data: held.append(SiteFile(url, data))))
        self.held = held

    def add(self, files: Iterable[SiteFile]) -> None:
        for file in files:
            self.held.append(file)
            if file.listed:
                self.listed_urls.append(file.url)
