"""The docs' examples run, their links lead somewhere, and the reference is whole."""

import doctest
import inspect
import re

import arcade
import pytest

import pathing
from docs.make_reference import PAGE, PUBLIC, members_of, parameters_of, reference

from .pages import DOCS, ROOT, blocks, read

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
HAVE_THEIR_OWN_TESTS = ("tutorial.md", "how-to.md")


def each_of(pages):
    return pytest.mark.parametrize("page", list(pages), ids=lambda page: page.name)


@each_of(page for page in PAGES if blocks(read(page)) and page.name not in HAVE_THEIR_OWN_TESTS)
def test_examples_run(page, window, monkeypatch):
    """A page's examples share one namespace, which starts with what any game would have."""
    monkeypatch.chdir(ROOT)
    sprites = [arcade.SpriteSolidColor(20, 20, 120 + 30 * index, 120) for index in range(6)]
    game = {"player": sprites[0], "enemies": sprites[1:], "delta_time": 1 / 60}
    game |= {"arcade": arcade, "pathing": pathing, "Grid": pathing.Grid, "Board": pathing.Board}
    game["player_engine"] = arcade.PhysicsEnginePlatformer(sprites[0], walls=arcade.SpriteList())
    for example in blocks(read(page)):
        if example.startswith(">>>"):
            test = doctest.DocTestParser().get_doctest(example, game, page.name, str(page), 0)
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            game = test.globs
        else:
            exec(compile(example, str(page), "exec"), game)


@each_of(PAGES)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r'(?:\]\(|src="|href=")(?!http)([^)#"]*)#?([^)"]*)', read(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
            assert anchor in anchors, (path, anchor)


@each_of(PAGES)
def test_commands_paste_into_any_shell(page):
    """zsh and cmd have no comments, PowerShell 5 has no `&&`, and Windows has no globs."""
    for block in blocks(read(page), "sh"):
        assert not re.search(r"[#*$;'\\]|&&|^\w+=", block, re.MULTILINE), block


def test_the_reference_is_what_the_docstrings_say():
    assert read(PAGE) == reference(), "run python docs/make_reference.py"


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_name_and_argument_is_explained(name):
    item = PUBLIC[name]
    shared = (item.__doc__ or "").partition("Shared:")[2] + " point cell"  # The page defines those.
    for key, each in {name: item, **(members_of(item) if inspect.isclass(item) else {})}.items():
        words = set(re.findall(r"\w+", f"{inspect.getdoc(each) or ''} {shared}"))
        assert inspect.getdoc(each), key
        assert {parameter.name for parameter in parameters_of(each)} <= words, key
