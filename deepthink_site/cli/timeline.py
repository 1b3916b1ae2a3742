"""A session's events, printed as they arrive."""

from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from deepthink_site.cli.output import console, harmless, tell
from sessions_app.models import Event, EventKind, Session
from sessions_app.selectors.sessions import events_after

_WORKING = "Working"


class Timeline:
    def __init__(self, session: Session, seen: int) -> None:
        self._session = session
        self._seen = seen
        self._last_progress = ("", -1)
        self._bar = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=20),
            TimeElapsedColumn(),
            console=console,
            transient=True,
            refresh_per_second=2,
            disable=not console.is_terminal,
        )
        self._line = self._bar.add_task(_WORKING, total=None)

    def catch_up(self) -> None:
        for event in events_after(self._session.pk, self._seen):
            self._seen = event.number
            if event.kind == EventKind.PROGRESS:
                self._show_progress(event)
            elif event.kind != EventKind.STATUS:  # the run says itself how it ended
                self._show(event)

    def show_activity(self) -> None:
        self._bar.start()

    def hide_activity(self) -> None:
        if console.is_terminal:
            self._bar.stop()

    def _show(self, event: Event) -> None:
        self._bar.update(self._line, description=_WORKING)
        self._bar.tasks[0].total = None
        task = f"task {event.task_id} " if event.task_id else ""
        style = "yellow" if event.kind == EventKind.WARNING else ""
        tell(event.text, style, label=f"{task}{event.label}: ")

    def _show_progress(self, event: Event) -> None:
        """A bar on a terminal; in a log, a line for every quarter."""
        self._bar.update(
            self._line, description=harmless(event.text[:60]), completed=event.fraction
        )
        self._bar.tasks[0].total = None if event.fraction is None else 1
        mark = (event.text, 0 if console.is_terminal else int((event.fraction or 0) * 4))
        if mark != self._last_progress:
            self._last_progress = mark
            tell(event.text + (f" ({event.fraction:.0%})" if mark[1] else ""), "dim")
