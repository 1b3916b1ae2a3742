"""Stores copies of a finished session and of its sources, with every row of theirs, in SQL."""

from datetime import timedelta
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import CASCADE, DateTimeField, Field, Max, Model

from sessions_app.models import Collection, LLMCall, Passage, SearchCall, Session

_A_DAY = 30
_SUBJECTS = ("replication", "backups", "indexes", "vacuum", "locks", "roles", "upgrades")


class Copier:
    """Make it while the session is the only one. Each copy began earlier than the last."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._made = 1
        # Each copy gets sources of its own, as a session on the web has.
        Collection.objects.update(path="", from_web=True)
        # No page reads these, and they are four fifths of the bytes.
        LLMCall.objects.update(prompt="")
        SearchCall.objects.update(passages=[])
        self._strides = {
            model: last
            for model in _belonging_to({Session, Collection}) - {Session, Passage}
            if (last := model._default_manager.aggregate(last=Max("pk"))["last"])
        }

    @transaction.atomic
    def grow_to(self, sessions: int) -> None:
        numbers, self._made = range(self._made, sessions), sessions
        original = Session.objects.values().get(pk=self._session.pk)
        for number in numbers:
            goal = f"What should team {number} know about {_SUBJECTS[number % len(_SUBJECTS)]}?"
            copy = Session.objects.create(**original | {"id": f"copy-{number}", "goal": goal})
            then = self._session.created_at - timedelta(days=number / _A_DAY)
            Session.objects.filter(pk=copy.pk).update(created_at=then, completed_at=then)
        with connection.cursor() as cursor:
            for model, stride in self._strides.items():
                cursor.execute(self._copying(model, stride), [numbers[0], numbers[-1]])
            for statement in connection.ops.sequence_reset_sql(no_style(), list(self._strides)):
                cursor.execute(statement)

    def _copying(self, model: type[Model], stride: int) -> str:
        fields, table = model._meta.local_fields, model._meta.db_table
        return (
            "WITH RECURSIVE counted(n) AS"
            " (SELECT %s UNION ALL SELECT n + 1 FROM counted WHERE n < %s),"
            " copies AS MATERIALIZED (SELECT n, id AS copy, created_at AS began"
            f" FROM counted JOIN {Session._meta.db_table} ON id = 'copy-' || n)"
            f" INSERT INTO {table} ({', '.join(map(_column, fields))})"
            f" SELECT {', '.join(map(self._value, fields))}"
            f" FROM copies CROSS JOIN {table} WHERE id <= {stride}"
        )

    def _value(self, field: "Field[Any, Any]") -> str:
        column, target = _column(field), field.model if field.primary_key else field.related_model
        if target is Session:
            return f"CASE WHEN {column} IS NOT NULL THEN copy END"
        if isinstance(field, DateTimeField):
            return f"CASE WHEN {column} IS NOT NULL THEN began END"
        return f"{column} + n * {self._strides[target]}" if target in self._strides else column


def _column(field: "Field[Any, Any]") -> str:
    return connection.ops.quote_name(str(field.column))


def _belonging_to(owners: set[type[Model]]) -> set[type[Model]]:
    owned = {
        model
        for model in apps.get_models(include_auto_created=True)
        for field in model._meta.fields
        if field.remote_field and field.remote_field.on_delete is CASCADE
        if field.related_model in owners
    }
    return owners if owned <= owners else _belonging_to(owners | owned)
