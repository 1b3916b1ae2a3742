"""Who else may see a session."""

from typing import Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from sessions_app.actions import sharing
from sessions_app.api.common import Json, Strict, paged, session_for
from sessions_app.models import PublicLink, Share

router = Router()


class NewShare(Strict):
    role: Literal["viewer", "reviewer"]
    user: str = ""
    group: str = ""


class Shared(Schema):
    id: int
    role: str
    user: str | None = Field(None, alias="user.username")
    group: str | None = Field(None, alias="group.name")


class Link(Schema):
    url: str


@router.get("/sessions/{session_id}/shares", response=list[Shared])
@paged
def shares(request: HttpRequest, session_id: str) -> QuerySet[Share]:
    return session_for(request, session_id).shares.select_related("user", "group")


@router.post("/sessions/{session_id}/shares", response=Shared)
def share(request: HttpRequest, session_id: str, body: NewShare) -> Share:
    """With one `user` or one `group`. Sharing again changes the role."""
    return sharing.share(session_for(request, session_id), **body.model_dump())


@router.delete("/sessions/{session_id}/shares/{int:pk}")
def unshare(request: HttpRequest, session_id: str, pk: int) -> Json:
    sharing.unshare(session_for(request, session_id), pk)
    return {}


@router.get("/sessions/{session_id}/link", response=Link)
def read_link(request: HttpRequest, session_id: str) -> PublicLink:
    return get_object_or_404(PublicLink, session=session_for(request, session_id))


@router.put("/sessions/{session_id}/link", response=Link)
def publish(request: HttpRequest, session_id: str) -> PublicLink:
    return sharing.publish_link(session_for(request, session_id))


@router.delete("/sessions/{session_id}/link")
def revoke(request: HttpRequest, session_id: str) -> Json:
    sharing.revoke_link(session_for(request, session_id))
    return {}
