"""Imports run one way: game -> scene -> (tiled, core) -> kernels."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

import pathing

ROOT = Path(__file__).parents[1]
ENGINES = {"arcade", "pyglet", "pymunk"}
SHARED = {"errors", "limits"}
MAY_IMPORT = {
    "kernels": set(),
    "core": {"kernels"},
    "tiled": {"kernels"},
    "scene": {"kernels", "core", "tiled"},
    "check": {"core", "tiled", "scene"},
}


def imports(folder):
    """Each file with the full name of something that it imports, and whether that is relative."""
    for file in sorted((ROOT / folder).rglob("*.py")):
        package = ".".join(file.relative_to(ROOT).parts[:-1])
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name, False) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (
                    (file, f"{module}.{alias.name}", node.level > 0) for alias in node.names
                )


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_each_layer_imports_only_those_below_it(layer):
    for file, name, relative in imports(f"pathing/{layer}"):
        top, below, *_ = [*name.split("."), None]
        assert top != "game" and (top not in ENGINES or layer == "scene"), (file, name)
        if top == "pathing":
            assert relative, f"{file} would break in a copied folder"
            assert below in MAY_IMPORT[layer] | SHARED | {layer}, (file, name)


def test_the_demo_uses_only_the_public_names():
    used = {name for _, name, _ in imports("game") if name.startswith("pathing.")}
    assert used and used <= {f"pathing.{name}" for name in pathing.__all__}
