"""Gives each role's calls to its own model, within its own budget."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from engine.options import Role, RoleOptions, role_of
from engine.ports import LLM, Reply, Request


@dataclass(frozen=True)
class ByRole:
    llms: Mapping[Role, LLM]
    options: Mapping[Role, RoleOptions]

    def complete(self, request: Request) -> Reply:
        role = role_of(request.position)
        budget = self.options.get(role, RoleOptions()).max_tokens
        return self.llms[role].complete(replace(request, max_tokens=budget or request.max_tokens))
