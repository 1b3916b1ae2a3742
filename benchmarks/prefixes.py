"""How much of a balanced session's prompts a server could take from its cache.

DOCS is the `html` folder of Debian's postgresql-doc-15. A prompt's reusable part is the longest
opening that it shares with an earlier one, which is the most that a cache could save. Tokens are
estimated from characters.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from os.path import commonprefix
from typing import Any

import click

from benchmarks.command import run
from benchmarks.loopback import SlowModel
from benchmarks.overlap import GOAL, QUESTIONS
from benchmarks.scratch import scratch_installation
from engine.language import estimate_tokens
from engine.values import Verdict

_LONG = 1024  # tokens; some providers cache no shorter opening


class _Listener(SlowModel):
    def __init__(self) -> None:
        self.heard: list[tuple[str, str]] = []
        super().__init__(0.0, QUESTIONS, 1)

    def reply(self, name: str, prompt: str, schema: dict[str, Any]) -> Any:
        self.heard.append((name, prompt))
        return super().reply(name, prompt, schema)


@click.command(help=__doc__)
@click.argument("docs", type=click.Path(exists=True))
def main(docs: str) -> None:
    server = _Listener()
    variables = {"OPENAI_BASE_URL": server.url, "DEEPTHINK_CONTEXT_TOKENS": "32000"}
    with scratch_installation(**variables, DEEPTHINK_JUDGE="llm"):
        from sessions_app.models import Claim

        run(GOAL, "--docs", docs, "--depth", "balanced", "--auto")
        confirmed = Claim.objects.filter(verdict=Verdict.CONFIRMED).count()
    calls = Counter(name for name, _ in server.heard)
    sent, reusable = Counter[str](), Counter[str]()
    openings = [*map(estimate_tokens, _shared_openings(prompt for _, prompt in server.heard))]
    for (name, prompt), opening in zip(server.heard, openings, strict=True):
        sent[name] += estimate_tokens(prompt)
        reusable[name] += opening
    for name, tokens in sent.most_common():
        click.echo(
            f"{name:12}{calls[name]:5} calls{tokens:9,} tokens{reusable[name] / tokens:6.0%}"
        )
    in_long = sum(opening for opening in openings if opening >= _LONG)
    click.echo(
        f"{reusable.total() / sent.total():.1%} of {sent.total():,} prompt tokens are reusable, "
        f"and {in_long / sent.total():.1%} in openings of {_LONG:,} or more. "
        f"For each of {confirmed} confirmed claims: {sent.total() / confirmed:,.0f} prompt tokens, "
        f"{(sent - reusable).total() / confirmed:,.0f} of them new"
    )


def _shared_openings(prompts: Iterable[str]) -> Iterator[str]:
    earlier: list[str] = []
    for prompt in prompts:
        # In sorted order, the text that shares the longest opening is a neighbour.
        place = bisect(earlier, prompt)
        neighbours = earlier[max(0, place - 1) : place + 1]
        shared = (commonprefix([prompt, other]) for other in neighbours)  # noqa: RUF071 - no paths
        yield max(shared, key=len, default="")
        earlier.insert(place, prompt)


if __name__ == "__main__":
    main()
