"""A session's events, printed as they arrive."""

from deepthink_site.cli.output import tell
from deepthink_site.cli.progress import ProgressLine
from sessions_app.models import Event, EventKind, Session
from sessions_app.selectors.sessions import events_after

_WORKING = "Working"


class Timeline:
    def __init__(self, session: Session, seen: int) -> None:
        self._session = session
        self._seen = seen
        self._line = ProgressLine(_WORKING)

    def catch_up(self) -> None:
        for event in events_after(self._session.pk, self._seen):
            self._seen = event.number
            if event.kind == EventKind.PROGRESS:
                self._line.show(event.text, event.fraction)
            elif event.kind != EventKind.STATUS:  # the run says itself how it ended
                self._show(event)

    def show_activity(self) -> None:
        self._line.start()

    def hide_activity(self) -> None:
        self._line.stop()

    def _show(self, event: Event) -> None:
        self._line.clear()
        task = f"task {event.task_id} " if event.task_id else ""
        style = "yellow" if event.kind == EventKind.WARNING else ""
        tell(event.text, style, label=f"{task}{event.label}: ")
