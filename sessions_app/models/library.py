"""A user's documents, and the stored copies that quotes are cut from."""

import os
from dataclasses import replace
from datetime import date
from typing import Any, Self, TypeVar

from django.conf import settings
from django.db import models
from django.db.models.functions import Length
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format

from engine import dates, values
from engine.source_code import is_code
from engine.sources.ocr_marks import is_by_ocr
from engine.sources.passages import page_at, page_range
from engine.web.values import Form, SourceKind
from sessions_app.models.fields import choices

FILE_ORDER = (
    models.F("problem").desc(),
    Length("refusal").desc(),
    Length("notices").desc(),
    models.F("location"),
)
"""Those that could not be read come first, and then those with a warning."""


class Collection(models.Model):
    """A folder or file on this machine or, where `path` is empty, uploads or web pages."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    name = models.CharField(max_length=200)
    path = models.TextField(blank=True)
    primary = models.BooleanField(default=True, help_text="Off for second-hand accounts.")
    from_web = models.BooleanField(default=False, help_text="The pages that one session read.")
    is_deleted = models.BooleanField(default=False, help_text="Only what sessions read is left.")
    is_listed = models.BooleanField(default=True, help_text="In its owner's library.")
    is_indexing = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "path"], condition=~models.Q(path=""), name="one_per_folder"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("collection", args=[self.pk])

    @property
    def is_missing(self) -> bool:
        """Whether its folder has been moved, deleted or unmounted."""
        return bool(self.path) and not os.path.exists(self.path)  # noqa: PTH110 - never raises


class Source(models.Model):
    """A dated, hashed copy of a document. It never changes: a new version is a new source."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="sources")
    title = models.CharField(max_length=300)
    location = models.TextField()
    digest = models.CharField(max_length=64)
    publisher = models.TextField(help_text="Sources that share it count as one.")
    published = models.CharField(max_length=10, blank=True, help_text="2025, 2025-03 or 2025-03-31")
    author = models.CharField(max_length=300, blank=True)
    doi = models.TextField(blank=True)
    kind = models.CharField(max_length=20, choices=choices(SourceKind), blank=True)
    form = models.CharField(max_length=20, choices=choices(Form), default=Form.WHOLE.value)
    is_chinese = models.BooleanField(default=False)
    read_at = models.DateTimeField()
    page_starts = models.JSONField(default=list)
    ocr_pages = models.JSONField(default=list, help_text="Whose text was recognised in a picture.")
    text = models.TextField()  # last, since SQLite reads through it to reach any later column

    def __str__(self) -> str:
        return self.title

    @property
    def dated(self) -> date:
        """Its own date or, where it gives none, the day that it was read."""
        return self.published_from or timezone.localdate(self.read_at)

    @property
    def published_from(self) -> date | None:
        return dates.first_day(self.published) if self.published else None

    @property
    def published_precision(self) -> str | None:
        return dates.precision(self.published) if self.published else None

    @property
    def dated_in_words(self) -> str:
        formats = {"year": "Y", "month": "YEAR_MONTH_FORMAT", "day": "DATE_FORMAT"}
        return date_format(self.dated, formats[self.published_precision or "day"])

    @property
    def is_code(self) -> bool:
        return is_code(self.title)

    @property
    def is_page(self) -> bool:
        return self.location.startswith(("http://", "https://"))


class LibraryFile(models.Model):
    """What a collection held under one name when it was last indexed.

    For a web page, the name is its canonical address and the stamp its text's fingerprint. A copy
    of another page has neither source nor problem.
    """

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="files")
    location = models.TextField()
    stamp = models.CharField(max_length=80, help_text="Size and times, to see a change cheaply.")
    source = models.OneToOneField(Source, models.SET_NULL, null=True, related_name="file")
    problem = models.TextField(blank=True, help_text="Why it could not be read.")
    had_secrets = models.BooleanField(default=False, help_text="Keys or tokens, now masked.")
    readers = models.CharField(max_length=20, blank=True, help_text="Their version, at the time.")
    notices = models.TextField(blank=True, help_text="A line for each part that was not read.")
    refusal = models.TextField(blank=True, help_text="Why a later upload could not replace it.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "location"], name="one_per_location")
        ]
        indexes = [models.Index(models.F("collection"), *FILE_ORDER, name="files_listed")]

    def __str__(self) -> str:
        return self.location

    @property
    def warnings(self) -> list[str]:
        """What its owner should know of a file that was read."""
        refused = f"its last upload could not be read, so the one before is kept: {self.refusal}"
        return [refused] * bool(self.refusal) + self.notices.splitlines()


class Upload(models.Model):
    """An earlier one of its name is deleted only once this has proved readable."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="uploads")
    name = models.TextField()
    size = models.BigIntegerField()
    content = models.BinaryField(help_text="Empty where the file was over the size limit.")

    def __str__(self) -> str:
        return self.name


SpanRow = TypeVar("SpanRow", bound="Span")


class Spans(models.QuerySet[SpanRow]):
    def with_sources(self) -> Self:
        """Enough of each source to name it, without its whole text."""
        return self.select_related("source").defer("source__text")


class Span(models.Model):
    """The columns of an engine passage."""

    source = models.ForeignKey(Source, models.RESTRICT)
    start = models.PositiveIntegerField()
    heading = models.TextField(blank=True)
    lead = models.TextField(blank=True)
    text = models.TextField()

    objects = Spans.as_manager()

    class Meta:
        abstract = True

    @staticmethod
    def columns(passage: values.Passage) -> dict[str, Any]:
        return {
            "source_id": passage.source,
            "start": passage.start,
            "heading": passage.heading,
            "lead": passage.lead,
            "text": passage.text,
        }

    @property
    def passage(self) -> values.Passage:
        source = self.source
        place = self.heading, self.lead, page_at(source.page_starts, self.start)
        return values.Passage(
            source.pk,
            source.title,
            self.start,
            self.text,
            *place,
            source.published,
            by_ocr=self.by_ocr,
        )

    @property
    def by_ocr(self) -> bool:
        source, end = self.source, self.start + len(self.text)
        return is_by_ocr(source.page_starts, source.ocr_pages, self.start, end)

    @property
    def pages(self) -> str:
        return page_range(self.source.page_starts, self.start, self.start + len(self.text))


class Passage(Span):
    """What search finds. Only a file's newest version has these, and any that a session keeps."""

    source = models.ForeignKey(Source, models.CASCADE)
    kind = models.CharField(max_length=20, choices=choices(values.TextKind), default="text")

    def __str__(self) -> str:
        return self.text[:80]

    @property
    def passage(self) -> values.Passage:
        return replace(super().passage, kind=values.TextKind(self.kind))
