"""What is being waited for: a bar on a terminal, and a line for every quarter in a log."""

from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from deepthink_site.cli.output import console, harmless, tell


class ProgressLine:
    def __init__(self, idle_text: str) -> None:
        self._idle_text = idle_text
        self._told: set[tuple[str, int]] = set()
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
        self._line = self._bar.add_task(idle_text, total=None)

    def __enter__(self) -> "ProgressLine":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        self._bar.start()

    def stop(self) -> None:
        if console.is_terminal:
            self._bar.stop()

    def clear(self) -> None:
        self._bar.update(self._line, description=self._idle_text)
        self._bar.tasks[0].total = None

    def show(self, text: str, fraction: float | None) -> None:
        self._bar.update(self._line, description=harmless(text[:60]), completed=fraction)
        self._bar.tasks[0].total = None if fraction is None else 1
        mark = (text, 0 if console.is_terminal else int((fraction or 0) * 4))
        if mark not in self._told:
            self._told.add(mark)
            tell(text + (f" ({fraction:.0%})" if mark[1] else ""), "dim")
