"""Who may see and do what. Every entry point starts here, so that nobody reaches another's work."""

from typing import TypeVar

from django.contrib.auth.models import User
from django.db.models import Case, F, Q, QuerySet, TextField, Value, When
from django.utils.translation import gettext as _

from engine.thinking.values import REMEMBERED
from sessions_app.errors import Forbidden, NotFound
from sessions_app.models import Collection, Event, Role, Session, Share, Source, Step

Thought = TypeVar("Thought", Event, Step)


def sessions_of(user: User) -> QuerySet[Session]:
    return Session.objects.filter(owner=user)


def open_to(user: User, role: Role = Role.VIEWER) -> QuerySet[Session]:
    """Those in which they have that role, or a higher one."""
    shared = _shares_with(user).filter(role__in=[one for one in Role if one.covers(role)])
    # For an OR, SQLite would fetch and sort every row. This it reads from an index, in order.
    return Session.objects.exclude(~Q(owner=user), ~Q(pk__in=shared.values("session")))


def role_in(session: Session, user: User) -> Role | None:
    if session.is_owned_by(user):
        return Role.OWNER
    given = set(_shares_with(user).filter(session=session).values_list("role", flat=True))
    return next((role for role in reversed(Role) if role in given), None)


def session_named(user: User, session_id: str, needs: Role = Role.OWNER) -> Session:
    session = Session.objects.filter(pk=session_id.strip()).first()
    if session is None or (role := role_in(session, user)) is None:
        raise NotFound(
            _("There is no session '%(id)s'. See the ids with: deepthink --list")
            % {"id": session_id}
        )
    if not role.covers(needs):
        raise Forbidden(
            _("Only its owner may do that.")
            if needs is Role.OWNER
            else _("Only its owner and its reviewers may decide.")
        )
    return session


def library_of(user: User) -> QuerySet[Collection]:
    return Collection.objects.filter(owner=user, is_listed=True).order_by("pk")


def researchable_by(user: User) -> QuerySet[Collection]:
    """Without a collection whose files have all been deleted."""
    return library_of(user).exclude(path="", uploads=None)


def collection_numbered(user: User, pk: int) -> Collection:
    if collection := library_of(user).filter(pk=pk).first():
        return collection
    raise NotFound(_("You have no collection %(id)s.") % {"id": pk})


def source_numbered(user: User, pk: int) -> Source:
    """Without its text, until that is asked for."""
    own = Source.objects.filter(collection__owner=user).select_related("collection")
    if source := own.defer("text").filter(pk=pk).first():
        return source
    raise NotFound(_("You have no source %(id)s.") % {"id": pk})


def require_staff(user: User) -> None:
    if not user.is_staff:
        raise Forbidden(_("Only staff may do that."))


def require_admin(user: User) -> None:
    if not user.is_superuser:
        raise Forbidden(_("Only an admin may do that."))


def may_manage(user: User, other: User) -> bool:
    """Staff manage no staff, or they could lift their own limits, or each other's."""
    return user.is_superuser or (user.is_staff and not (other.is_staff or other.is_superuser))


def _shares_with(user: User) -> QuerySet[Share]:
    return Share.objects.filter(Q(user=user) | Q(group__in=user.groups.all()))


def as_shown(rows: QuerySet[Thought], is_owner: bool) -> QuerySet[Thought]:
    """Each with the text to be `shown`. Its owner's memory and library are not shared."""
    recalls = When(text__startswith=REMEMBERED, then=Value("It recalled an earlier session."))
    is_open = When(shared_text="", then="text")
    shared = Case(recalls, is_open, default="shared_text", output_field=TextField())
    return rows.annotate(shown=F("text") if is_owner else shared)
