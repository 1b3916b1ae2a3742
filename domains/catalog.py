"""The domains as the engine sees them, and the built-in ones, each a file in `builtin/`."""

import hashlib
import tomllib
from pathlib import Path

from django.db import transaction

from domains.models import Anchor, Domain, Expert, Rule
from engine import domain as values
from engine.errors import BadInput
from engine.options import AUTO, checked

BUILTIN = {path.stem: path for path in sorted(Path(__file__).with_name("builtin").glob("*.toml"))}


def all_domains() -> list[values.Domain]:
    return [row.value for row in Domain.objects.prefetch_related("anchors", "experts", "rules")]


def domain(name: str) -> values.Domain:
    if row := Domain.objects.filter(name=name.strip().lower().replace("_", "-")).first():
        return row.value
    known = ", ".join(Domain.objects.values_list("name", flat=True))
    raise BadInput(f"There is no domain '{name}'. Choose from: {known}.")


def import_domain(data: object, where: str) -> values.Domain:
    """It replaces any domain of the same name."""
    value = checked(values.Domain, data, where)
    if value.name == AUTO:
        raise BadInput(f"{where}: '{AUTO}' stands for detection, and cannot be a domain's name.")
    _save(value)
    return value


def delete_domain(name: str) -> None:
    if (name := domain(name).name) in BUILTIN:
        raise BadInput(f"{name} is built in. Clear its keywords, and it is never detected.")
    Domain.objects.filter(name=name).delete()


def builtin(name: str) -> values.Domain:
    return values.Domain(name=name, **tomllib.loads(BUILTIN[name].read_text("utf-8")))


def add_builtin_domains(**_: object) -> None:
    """After each migration. One that an admin has edited stays as they have left it."""
    rows = Domain.objects.in_bulk(field_name="name")
    for value in map(builtin, BUILTIN):
        row = rows.get(value.name)
        if row is None or _digest(value) != row.shipped == _digest(row.value):
            _save(value, shipped=_digest(value))


@transaction.atomic
def _save(value: values.Domain, **more: str) -> None:
    row, _ = Domain.objects.update_or_create(
        name=value.name, defaults=Domain.columns_of(value) | more
    )
    for model, parts in ((Anchor, value.authorities), (Expert, value.experts), (Rule, value.rules)):
        model.objects.filter(domain=row).delete()
        model.objects.bulk_create(model(domain=row, **model.columns_of(part)) for part in parts)  # type: ignore[misc]


def _digest(value: values.Domain) -> str:
    """Without defaults, so that a field which a later release adds does not look like an edit."""
    return hashlib.sha256(value.model_dump_json(exclude_defaults=True).encode()).hexdigest()
