"""Reads the code out of the manual's pages."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(text, language="python"):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def tutorial():
    """Its two programs, with each later step put in place of its comment."""
    tiles, game, *steps = blocks(read(DOCS / "tutorial.md"))
    for step in steps:
        lines = "".join(f"        {line}\n" for line in step.splitlines())
        game, count = re.subn(rf" +{step[:3]}: .*\n", lines, game)
        assert count == 1, step
    return tiles, game
