"""Indexes on text of any length, which PostgreSQL's B-trees refuse beyond 2,700 bytes."""

from typing import Any

from django.db import models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.backends.ddl_references import Statement


class EqualTextIndex(models.Index):
    """Finds the rows whose one column is a given text."""

    def create_sql(
        self,
        model: type[models.Model],
        schema_editor: BaseDatabaseSchemaEditor,
        using: str = "",
        **options: Any,
    ) -> Statement:
        if schema_editor.connection.vendor == "postgresql":
            using = " USING hash"
        return super().create_sql(model, schema_editor, using, **options)


class SearchedTextIndex(models.Index):
    """Its last column lets SQLite search a text without reading the wide rows that hold it."""

    def create_sql(
        self,
        model: type[models.Model],
        schema_editor: BaseDatabaseSchemaEditor,
        using: str = "",
        **options: Any,
    ) -> Statement:
        fields = (
            self.fields[:-1] if schema_editor.connection.vendor == "postgresql" else self.fields
        )
        plain = models.Index(fields=fields, name=self.name)
        return plain.create_sql(model, schema_editor, using, **options)
