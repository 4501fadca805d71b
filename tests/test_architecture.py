import ast
from pathlib import Path

import pytest

import slgraph

SOURCE = Path(slgraph.__file__).parent
MIDDLE = {"loaders", "cypher", "algorithms", "graph", "reports", "simulate"}
MAY_IMPORT = {"core": set(), "workflows": MIDDLE, "cli": MIDDLE | {"workflows"}} | {name: set() for name in MIDDLE}
MAY_IMPORT["graph"] = {"cypher"}


def imported(package):
    for file in (SOURCE / package).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield from ([node.module] if isinstance(node, ast.ImportFrom) else (name.name for name in node.names))


@pytest.mark.parametrize("package", sorted(MAY_IMPORT))
def test_imports_run_one_way(package):
    modules = set(imported(package))
    assert {name.split(".")[1] for name in modules if name.startswith("slgraph.")} <= MAY_IMPORT[package] | {
        package,
        "core",
    }
    assert ("neo4j" in modules) == (package == "graph")


def test_every_public_name_is_importable_and_documented():
    assert [name for name in dir(slgraph) if not getattr(slgraph, name).__doc__] == []
