"""The time to embed FOLDER, beside e5-small-v2 in bfloat16 PyTorch on a sample of its passages."""

import random
from functools import partial
from pathlib import Path

import click

from benchmarks.clock import seconds
from benchmarks.scratch import scratch_installation

_SAMPLE, _BATCH = 640, 16
_REFERENCE = "intfloat/e5-small-v2"


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
def main(folder: Path) -> None:
    with scratch_installation(DEEPTHINK_EMBEDDER="english"):
        from benchmarks.library import searching
        from sessions_app.actions.accounts import local_user
        from sessions_app.actions.collections import add_folder
        from sessions_app.actions.library import refresh
        from sessions_app.models import Passage

        def embed() -> None:
            with searching(folder):
                pass

        indexing = seconds(partial(refresh, add_folder(local_user(), folder)))
        ours = seconds(embed)
        rows = Passage.objects.with_sources().exclude(kind="navigation")
        texts = [row.passage.in_context for row in rows]
    theirs = _reference_seconds(random.Random(1).sample(texts, _SAMPLE)) * len(texts) / _SAMPLE
    click.echo(
        f"{len(texts):,} passages: indexing {indexing:.1f} s, embedding {ours:.0f} s, "
        f"{_REFERENCE} {theirs:.0f} s ({theirs / ours:.1f} times as long)"
    )


def _reference_seconds(texts: list[str]) -> float:
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(_REFERENCE)
    network = transformers.AutoModel.from_pretrained(_REFERENCE, dtype=torch.bfloat16)
    texts = sorted((f"passage: {text}" for text in texts), key=len)  # or padding would slow it

    def embed() -> None:
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            with torch.inference_mode():
                network(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))

    return seconds(embed)


if __name__ == "__main__":
    main()
