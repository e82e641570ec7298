"""The docs' examples run, their links lead somewhere, and the reference is whole."""

import doctest
import re
import sys
from pathlib import Path

import arcade
import pytest

import pathing

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, window, monkeypatch):
    """A page's examples share one namespace, which starts with what any game would have."""
    monkeypatch.chdir(ROOT)
    sprites = [arcade.SpriteSolidColor(20, 20, 120 + 30 * index, 120) for index in range(6)]
    game = {"player": sprites[0], "enemies": sprites[1:], "delta_time": 1 / 60}
    game |= {"arcade": arcade, "pathing": pathing}
    for example in examples(page):
        if example.startswith(">>>"):
            test = doctest.DocTestParser().get_doctest(example, game, page.name, str(page), 0)
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            game = test.globs
        else:
            exec(compile(example, str(page), "exec"), game)


def test_docstring_examples_run():
    results = doctest.testmod(sys.modules[pathing.Grid.__module__])
    assert results.attempted and not results.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("name", pathing.__all__)
def test_the_reference_has_every_public_name(name):
    pages = ["api.md", "platformer.md"] if name.startswith("Platform") else ["api.md"]
    text = " ".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in pages)
    words = set(re.findall(r"\w+", text))
    item = getattr(pathing, name)
    ours = [base for base in getattr(item, "__mro__", ()) if base.__module__.startswith("pathing")]
    members = {member for base in ours for member in vars(base) if not member.startswith("_")}
    assert {name, *members} - words <= {"event_types", "set_handler"}
