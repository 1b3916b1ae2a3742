"""Everything that a phase works with."""

from dataclasses import dataclass, replace

from engine.appetite import Appetite
from engine.ask import Asker
from engine.domain import Domain
from engine.options import Options
from engine.ports import Catalogue, Judge, Notebook, Ranker, Registry, Search
from engine.values import Question, Round, Strategy


@dataclass(frozen=True)
class Desk:
    ask: Asker
    search: Search
    ranker: Ranker
    judge: Judge
    notebook: Notebook
    registry: Registry
    catalogue: Catalogue
    domain: Domain
    options: Options

    @property
    def appetite(self) -> Appetite:
        return self.ask.appetite

    def for_task(self, question: Question) -> "Desk":
        return replace(self, notebook=self.notebook.about(question.id))

    def after(self, *steps: int | None) -> "Desk":
        return replace(self, notebook=self.notebook.after(*steps))

    def on_branch(self, name: str) -> "Desk":
        return replace(self, notebook=self.notebook.on_branch(name))

    def for_round(self, this: Round) -> "Desk":
        if this.strategy is Strategy.REWORD:
            return self
        return replace(self, search=self.search.among(this.source_types))
