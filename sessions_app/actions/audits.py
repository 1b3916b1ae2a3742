"""Starting an audit of a report from elsewhere."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from engine.audit import values
from engine.audit.formats import read_report
from engine.audit.paper import read_paper
from engine.audit.values import Paper
from engine.domain import GENERAL
from engine.errors import BadInput, Unreadable
from engine.evidence.drafting.claims import kind_of
from engine.language import is_chinese
from engine.rules.sharing import even_groups
from engine.sources.readers import read_document
from engine.values import Level, Phase, Verdict
from engine.web.bounds import Reach
from sessions_app.actions.advance import advance
from sessions_app.actions.caps import set_price
from sessions_app.actions.collections import Uploads, add_uploads, check_uploads, new_collection
from sessions_app.actions.reach import set_reach
from sessions_app.actions.references import gather_at_once
from sessions_app.actions.sessions import new_session
from sessions_app.models import AuditedText, Collection, Reference, Session
from sessions_app.queue import SERVER_QUEUE

MAX_SENTENCES = 1000
MAX_REFERENCES = 300

_SENTENCES_PER_TASK = 25


def paper_in(report: "UploadedFile[bytes]") -> Paper:
    """Call it outside a transaction: a long PDF would hold up every writer."""
    check_uploads([report])
    paper = _read(report.name or "", report.read())
    report.seek(0)
    return paper


@transaction.atomic
def audit_upload(owner: User, name: str, paper: Paper, sources: Uploads) -> Session:
    library = [add_uploads(owner, sources)] if sources else []
    return _start(owner, name, paper, library, SERVER_QUEUE, None, True)


def start_audit(
    owner: User,
    name: str,
    content: bytes,
    collections: Sequence[Collection],
    queue: str,
    *,
    folder: Path | None = None,
    fetch: bool = True,
) -> Session:
    """Files that the report cites are read from its `folder`, and from nowhere above it."""
    return _start(owner, name, _read(name, content), collections, queue, folder, fetch)


@transaction.atomic
def _start(
    owner: User,
    name: str,
    paper: Paper,
    collections: Sequence[Collection],
    queue: str,
    folder: Path | None,
    fetch: bool,
) -> Session:
    language = "zh" if is_chinese(" ".join(s.text for s in paper.statements)) else ""
    own = {"default_domain": GENERAL} | ({"language": language} if language else {})
    session = new_session(owner, f"Audit of {name}", queue, own, is_audit=True)
    copies = new_collection(owner, f"Cited by {name}", primary=False, is_listed=False)
    session.collections.set([*collections, copies])
    set_reach(session, Reach(searches=fetch))
    set_price(session)
    rows = {
        reference: session.references.create(
            copies=copies,
            label=reference.label,
            text=reference.text,
            location=reference.location,
            standing=reference.standing,
            cause=reference.cause,
        )
        for reference in paper.references
    }
    _save_statements(session, name, paper, rows)
    AuditedText.objects.create(session=session, text=paper.text, headings=paper.headings)
    for row in rows.values():
        gather_at_once(row, folder, fetch)
    advance(session)
    return session


def _read(name: str, content: bytes) -> Paper:
    try:
        paper = replace(
            read_paper(read_report(name, content)), text=read_document(name, content).text
        )
    except Unreadable as problem:
        raise BadInput(
            _("%(name)s cannot be audited: %(problem)s.") % {"name": name, "problem": problem}
        ) from problem
    if not paper.statements:
        raise BadInput(_("%(name)s holds no factual sentence to check.") % {"name": name})
    if len(paper.statements) > MAX_SENTENCES or len(paper.references) > MAX_REFERENCES:
        raise BadInput(
            _(
                "%(name)s is over the limit of %(sentences)s factual sentences or "
                "%(references)s references. Audit it in parts."
            )
            % {"name": name, "sentences": f"{MAX_SENTENCES:,}", "references": MAX_REFERENCES}
        )
    return paper


def _save_statements(
    session: Session, name: str, paper: Paper, rows: dict[values.Reference, Reference]
) -> None:
    thread = session.threads.create()
    for heading, under in groupby(paper.statements, key=lambda statement: statement.heading):
        groups = even_groups(list(under), _SENTENCES_PER_TASK)
        for number, group in enumerate(groups, 1):
            topic = (heading or name) + f" ({number})" * (len(groups) > 1)
            task = thread.tasks.create(session=session, topic=topic, phase=Phase.GENERATED)
            for statement in group:
                claim = task.claims.create(
                    text=statement.text,
                    kind=kind_of(statement.text),
                    verdict=Verdict.UNCHECKED,
                    level=Level.SPECULATIVE,
                )
                claim.references.set([rows[reference] for reference in statement.references])
