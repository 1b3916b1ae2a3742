"""`deepthink domain`."""

from typing import BinaryIO

from deepthink_site.cli import output
from domains import catalog
from sessions_app.selectors.settings import parsed_json


def list_domains() -> int:
    for domain in catalog.all_domains():
        output.result(f"{domain.name:<20}{domain.title}")
    return 0


def export_domain(name: str) -> int:
    output.result_json(catalog.domain(name).model_dump(mode="json"))
    return 0


def import_domain(file: BinaryIO) -> int:
    domain = catalog.import_domain(parsed_json(file.read(), file.name), file.name)
    output.tell(f"Imported {domain.name}.")
    return 0
