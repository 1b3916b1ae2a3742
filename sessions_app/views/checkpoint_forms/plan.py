"""The editor of a brief and its plan. A field is named by its path in the plan's JSON."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from engine.deliverables.kinds import KINDS
from engine.errors import BadInput, BadPlan
from engine.plans import (
    MAX_THREADS,
    Complexity,
    Grade,
    Need,
    Part,
    Subject,
    SubQuestion,
    ThreadPlan,
)
from engine.rules.planning.edits import new_thread
from engine.rules.planning.gate import TARGETS
from engine.rules.planning.stages import listed
from engine.rules.planning.topics import sub_question
from sessions_app.actions.checkpoints import Decision
from sessions_app.selectors.plans import estimate_of, plan_of, remit_of
from sessions_app.views.checkpoint_forms.base import CheckpointForm
from sessions_app.views.fields import text_area, worded
from sessions_app.words import word

Json = dict[str, Any]

_NEW = "new"
_LISTS = ("in_scope", "out_of_scope", "givens", "criteria", "outline")


@dataclass
class Row:
    """The fields of one part of the plan, as the template lays them out."""

    form: forms.Form
    path: str
    part: Any
    names: list[str] = field(default_factory=list)
    tasks: list["Row"] = field(default_factory=list)
    stages: list["Row"] = field(default_factory=list)

    def add(self, name: str, label: str, typed: forms.Field, initial: Any = None) -> "Row":
        typed.label, typed.required = label, False
        typed.initial = getattr(self.part, name, "") if initial is None else initial
        self.form.fields[f"{self.path}.{name}"] = typed
        self.names.append(name)
        return self

    @property
    def fields(self) -> list[forms.BoundField]:
        return [self.form[f"{self.path}.{name}"] for name in self.names]

    @property
    def has_errors(self) -> bool:
        return any(one.errors for row in (self, *self.stages) for one in row.fields)

    def typed(self) -> Json:
        """A field that was not sent stays as it was, except beside others: that is no tick."""
        sent = any(one.name in self.form.data for one in self.fields)
        return {
            name: self.form.cleaned_data[one.name]
            if one.name in self.form.data or (sent and one.widget_type == "checkboxselectmultiple")
            else one.initial
            for name, one in zip(self.names, self.fields, strict=True)
        }


class PlanForm(CheckpointForm):
    def add_fields(self) -> None:
        session = self.checkpoint.session
        self.plan, self._remit = plan_of(session.brief), remit_of(session)
        self.estimate = estimate_of(session.brief, self.plan)
        self._places: dict[str, str] = {}
        self._add_brief()
        self.threads = [self._thread_row(n, one) for n, one in enumerate(self.plan.threads)]
        blank = sub_question("", self._remit.depth)
        self.new_task = self._task_row("task", blank, _NEW if self._has_room() else "0")
        self.risks = [
            Row(self, f"risks.{number}", risk)
            .add("likelihood", _("Likelihood"), _one_of(Grade))
            .add("impact", _("Impact"), _one_of(Grade))
            .add("mitigation", _("Mitigation"), text_area(2))
            for number, risk in enumerate(self.plan.risks)
        ]
        self.fields["feedback"] = text_area(2)
        self.fields["revision"] = forms.IntegerField(
            required=False, initial=session.brief.revision, widget=forms.HiddenInput
        )

    def _add_brief(self) -> None:
        brief = self.plan.brief
        self.brief = Row(self, "brief", brief).add("question", _("The question"), text_area(2))
        self.brief.add("deliverable", _("Deliverable"), _one_of(KINDS))
        self.brief.add("reader", _("Its reader"), forms.CharField())
        self.brief.add("words", _("Its length, in words"), forms.IntegerField())
        for name in _LISTS:
            label = _("%(list)s, one to a line") % {"list": word(name).capitalize()}
            self.brief.add(name, label, text_area(2), "\n".join(getattr(brief, name)))
        self.subjects = [
            Row(self, f"brief.subjects.{number}", subject)
            .add("name", _("Subject") if subject else _("Another subject"), forms.CharField())
            .add("distinction", _("What tells it from its namesakes"), forms.CharField())
            .add(
                "namesakes",
                _("Namesakes"),
                text_area(1),
                "\n".join(subject.namesakes if subject else ()),
            )
            for number, subject in enumerate([*brief.subjects, None])
        ]
        self.questions = [
            Row(self, f"brief.clarifications.{n}", one).add(
                "answer", one.question, forms.CharField()
            )
            for n, one in enumerate(brief.clarifications)
        ]

    def _thread_row(self, number: int, thread: ThreadPlan) -> Row:
        names = self.plan.brief.names
        subjects = forms.MultipleChoiceField(
            choices=list(enumerate([*names, _("the added subject")])),
            widget=forms.CheckboxSelectMultiple,
        )
        row = (
            Row(self, f"threads.{number}", thread)
            .add("aspect", _("Aspect"), forms.CharField())
            .add(
                "kind",
                _("Kind of research"),
                _one_of(dict.fromkeys([*self._remit.kinds, thread.kind])),
            )
            .add("priority", _("Priority"), _one_of(range(1, MAX_THREADS + 1)))
            .add("complexity", _("Complexity"), _one_of(Complexity))
            .add(
                "subjects", _("Subjects"), subjects, [str(names.index(n)) for n in thread.subjects]
            )
        )
        row.tasks = [
            self._task_row(f"{row.path}.tasks.{n}", task, str(number))
            for n, task in enumerate(thread.tasks)
        ]
        row.stages = [
            Row(self, f"{row.path}.stages.{n}", one)
            .add(
                "source_types",
                _("Source types to %(stage)s") % {"stage": word(one.stage)},
                forms.CharField(),
                ", ".join(one.source_types),
            )
            .add(
                "skipped_because",
                _("Reason to skip %(stage)s") % {"stage": word(one.stage)},
                forms.CharField(),
            )
            for n, one in enumerate(thread.stages)
        ]
        return row

    def _task_row(self, path: str, task: SubQuestion, thread: str) -> Row:
        threads = [
            (str(n), _("Thread %(number)s") % {"number": n + 1})
            for n in range(len(self.plan.threads))
        ]
        return (
            Row(self, path, task)
            .add("topic", _("Task") if task.topic else _("Another task"), text_area(2))
            .add("need", _("Needs"), _one_of(Need))
            .add("target", _("Target"), _one_of(TARGETS))
            .add(
                "thread",
                _("In"),
                forms.ChoiceField(choices=[*threads, (_NEW, _("A new thread"))]),
                thread,
            )
        )

    def _has_room(self) -> bool:
        return len(self.plan.threads) < MAX_THREADS

    def decision(self) -> Decision:
        feedback = self.cleaned_data["feedback"]
        sent_back = "send_back" in self.data or (feedback and "save" not in self.data)
        return Decision(
            feedback=feedback if sent_back else None,
            plan=self._document(),
            approves="save" not in self.data,
            revision=self.cleaned_data["revision"],
        )

    def show(self, refusal: BadInput) -> None:
        if not isinstance(refusal, BadPlan):
            super().show(refusal)
            return
        self.add_error(None, _("The plan cannot run as it stands. Your changes are kept below."))
        for path, message in refusal.problems:
            self.add_error(self._field_at(path), message)

    def _field_at(self, path: str) -> str | None:
        """Rows that were emptied or moved have changed the paths of those after them."""
        parts = path.split(".")
        for length in range(len(parts), 0, -1):
            if (place := self._places.get(".".join(parts[:length]))) is not None:
                names = [
                    ".".join([place, *parts[length:end]]) for end in range(len(parts), length, -1)
                ]
                names += [name for name in self.fields if name.startswith(f"{place}.")]
                return next((name for name in names if name in self.fields), None)
        return None

    def _document(self) -> Json:
        document = self.plan.model_dump(mode="json")
        document["brief"] = self._brief_document()
        document["threads"] = self._thread_documents(document["brief"]["subjects"])
        document["risks"] = [self._changed(row, row.path) for row in self.risks]
        return document

    def _brief_document(self) -> Json:
        brief = self._changed(self.brief, "brief")
        brief |= {name: _lines(brief[name]) for name in _LISTS}
        kept = [
            row
            for row in self.subjects
            if any(row.typed().values()) and (row.typed()["name"] or not row.part)
        ]
        subjects = [self._changed(row, f"brief.subjects.{n}") for n, row in enumerate(kept)]
        self._places.setdefault("brief.subjects", self.subjects[0].path)
        return brief | {
            "subjects": [one | {"namesakes": _lines(one["namesakes"])} for one in subjects],
            "clarifications": [self._changed(row, row.path) for row in self.questions],
        }

    def _thread_documents(self, subjects: Sequence[Json]) -> list[Json]:
        rows = [*(task for thread in self.threads for task in thread.tasks), self.new_task]
        rows = [row for row in rows if row.typed()["topic"]]
        threads: list[Json] = []
        for key, thread in [*((str(n), one) for n, one in enumerate(self.threads)), (_NEW, None)]:
            path = f"threads.{len(threads)}"
            own = [row for row in rows if row.typed()["thread"] == key]
            tasks = [self._changed(row, f"{path}.tasks.{n}") for n, row in enumerate(own)]
            for task in tasks:
                del task["thread"]
            if own:
                self._places[f"{path}.tasks"] = own[-1].path
                settings = (
                    self._settings(thread, path) if thread else self._new_thread(own, subjects)
                )
                threads.append(settings | {"tasks": tasks})
        return threads

    def _settings(self, row: Row, path: str) -> Json:
        thread = self._changed(row, path)
        names = (self.subjects[int(number)].typed()["name"] for number in thread["subjects"])
        stages = [self._changed(one, f"{path}.stages.{n}") for n, one in enumerate(row.stages)]
        return thread | {
            "subjects": list(filter(None, names)),
            "stages": [one | {"source_types": listed(one["source_types"])} for one in stages],
        }

    def _new_thread(self, rows: Sequence[Row], subjects: Sequence[Json]) -> Json:
        tasks = [
            sub_question(t["topic"], self._remit.depth, Need(t["need"] or Need.FACTS))
            for t in map(Row.typed, rows)
        ]
        brief = self.plan.brief.but(subjects=tuple(Subject(**one) for one in subjects))
        return new_thread(tasks, brief, self.plan.threads, self._remit).model_dump(mode="json")

    def _changed(self, row: Row, path: str) -> Json:
        """The row's part of the document, which will stand at `path`."""
        self._places[path] = row.path
        was = row.part.model_dump(mode="json") if isinstance(row.part, Part) else {}
        return was | row.typed()


def _one_of(options: Iterable[object]) -> forms.ChoiceField:
    return forms.ChoiceField(choices=worded(options))


def _lines(typed: str) -> list[str]:
    return [line for line in typed.splitlines() if line.strip()]
