"""The shape of the code, as docs/architecture.md describes it."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import pathing
from pathing.jit.cache import kernel_sources

ROOT = Path(__file__).parents[1]
SHARED = {"checks", "collector", "errors", "limits"}
MAY_IMPORT = {
    "jit": set(),
    "grid": {"jit"},
    "search": {"jit", "grid"},
    "crowd": {"jit", "grid", "search"},
    "graph": {"jit", "search"},
    "platformer": {"jit", "graph"},
    "tiled": {"grid"},
    "board": {"jit", "grid", "search", "graph", "tiled", "startup"},
    "scene": {"jit", "grid", "search", "crowd", "platformer", "tiled", "startup"},
    "check": {"jit", "grid", "search", "graph", "platformer", "tiled", "scene"},
}
ONLY_IN = {
    "numba": "jit",
    "llvmlite": "jit",
    "arcade": "scene",
    "pyglet": "scene",
    "pymunk": "scene",
}
MOST_FILES = 15
MOST_PRIVATE_ACCESSES = 29


def sources(*folders):
    return sorted(file for folder in folders for file in (ROOT / folder).rglob("*.py"))


def nodes(file):
    return ast.walk(ast.parse(file.read_text(encoding="utf-8")))


def imports(file):
    """The full name of all that a file imports, even for types, and whether that is relative."""
    package = ".".join(file.relative_to(ROOT).parts[:-1])
    for node in nodes(file):
        if isinstance(node, ast.Import):
            yield from ((alias.name, False) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((f"{module}.{alias.name}", node.level > 0) for alias in node.names)


def imported_files(file):
    """The project's own files that a file imports."""
    for name, _ in imports(file):
        path = ROOT.joinpath(*name.split("."))
        options = [path.with_suffix(".py"), path / "__init__.py"]
        options += [path.parent.with_suffix(".py"), path.parent / "__init__.py"]
        if name.startswith(("pathing.", "game.")):
            yield next(option for option in options if option.is_file())


def test_every_subject_has_a_rule():
    assert {path.parent.name for path in ROOT.glob("pathing/*/__init__.py")} == set(MAY_IMPORT)


@pytest.mark.parametrize("subject", MAY_IMPORT)
def test_each_subject_imports_only_those_below_it(subject):
    for file in sources(f"pathing/{subject}"):
        for name, relative in imports(file):
            top, below, *_ = [*name.split("."), None]
            assert top != "game" and ONLY_IN.get(top, subject) == subject, (file, name)
            if top == "pathing":
                assert relative, f"{file} would break in a copied folder"
                assert below in MAY_IMPORT[subject] | SHARED | {subject}, (file, name)


def test_no_files_import_each_other_in_a_circle():
    graph = {file: set(imported_files(file)) for file in sources("pathing", "game")}
    assert set(TopologicalSorter(graph).static_order()) == set(graph)


def test_no_folders_import_each_other_in_a_circle():
    graph = {}
    for file in sources(*(f"pathing/{subject}" for subject in MAY_IMPORT)):
        folders = {other.parent for other in imported_files(file)}
        graph.setdefault(file.parent, set()).update(folders - {file.parent, ROOT / "pathing"})
    assert set(TopologicalSorter(graph).static_order()) == set(graph)


def test_no_folder_is_crowded():
    for folder in {file.parent for file in sources("pathing", "game", "tests", "benchmarks")}:
        assert len(list(folder.glob("*.py"))) <= MOST_FILES, folder


def test_the_cache_key_covers_all_that_goes_into_a_kernel():
    covered = set(kernel_sources(ROOT / "pathing"))
    for file in sources("pathing"):
        compiles = {"pathing.jit.kernel", "pathing.jit.helper", "pathing.jit.inline"}
        if compiles & dict(imports(file)).keys():
            assert file in covered
    for file in covered:
        assert set(imported_files(file)) <= covered, file


def test_objects_keep_out_of_each_others_private_parts():
    accesses = [
        f"{file.name}:{node.lineno}"
        for file in sources("pathing")
        for node in nodes(file)
        if isinstance(node, ast.Attribute)
        and node.attr.startswith("_")
        and not node.attr.endswith("_")
        and node.attr not in ("_replace", "_make", "_asdict", "_fields")  # Of a named tuple.
        and ast.unparse(node.value) not in ("self", "cls", "super()")
    ]
    assert len(accesses) <= MOST_PRIVATE_ACCESSES, accesses


def test_the_demo_uses_only_the_public_names():
    names = {name for file in sources("game") for name, _ in imports(file)}
    used = {name for name in names if name.startswith("pathing.")}
    assert used and used <= {f"pathing.{name}" for name in pathing.__all__}
