"""The emails that tell people of a waiting checkpoint, a finished report or an account."""

import logging

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import send_mass_mail
from django.db.models import Q, QuerySet
from django.template.loader import render_to_string

from engine.text.sentences import one_line
from sessions_app.actions.accounts import reset_link
from sessions_app.actions.events import announce
from sessions_app.models import EventKind, Role, Session, Status
from sessions_app.selectors.sessions import waiting_checkpoints

logger = logging.getLogger(__name__)


def notify(session: Session) -> None:
    """Once for each checkpoint, and not for a revision, which someone has just asked for."""
    people = Q(pk=session.owner_id)
    if session.status == Status.COMPLETED and not session.reworks.exists():
        template = "finished"
    elif waiting_checkpoints(session).filter(notified=False).update(notified=True):
        reviewing = session.shares.filter(role=Role.REVIEWER)
        people |= Q(pk__in=reviewing.values("user")) | Q(groups__in=reviewing.values("group"))
        template = "waiting"
    else:
        return
    link = settings.SITE_URL + session.get_absolute_url()
    if not send(template, _addresses(User.objects.filter(people)), goal=session.goal, link=link):
        announce(session.pk, EventKind.WARNING, "The email about this could not be sent.")


def send_reset(user: User) -> None:
    send("reset", [user.email], name=str(user), link=reset_link(user))


def send_invitation(by: User, email: str, link: str) -> bool:
    """Whether it went out. If not, whoever invites passes the link on."""
    return bool(settings.MAIL and email) and send("invitation", [email], name=str(by), link=link)


def send(template: str, addresses: list[str], **context: str) -> bool:
    """A template's first line is the subject. Each person gets a message of their own."""
    texts = {name: one_line(text) for name, text in context.items()}
    subject, _, body = render_to_string(f"mail/{template}.txt", texts).partition("\n")
    try:
        send_mass_mail([(subject, body.strip(), None, [address]) for address in addresses])
    except OSError as error:  # SMTP's own errors are among these
        logger.warning("Mail could not be sent: %r", error)
        return False
    return True


def _addresses(people: QuerySet[User]) -> list[str]:
    willing = people.filter(is_active=True).exclude(email="").exclude(account__notify=False)
    return sorted(set(willing.values_list("email", flat=True)))
