"""The layers of the source, and the code in the manual."""

import ast
import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    "compilation errors files grids registry settings threads words",
    "data",
    "readers",
    "similarity nn",
    "models",
    "runs parallel",
    "evaluation",
    "analysis",
    "config report",
    "tasks",
    "api cli",
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names.split()}


def imports():
    """Each module's imports from the package, those inside functions included."""
    paths = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in ROOT.glob("mda_jax/**/*.py")}
    found = {}
    for module, path in paths.items():
        nodes = [node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)]
        named = {name for node in nodes for own in node.names for name in (node.module, f"{node.module}.{own.name}")}
        found[module] = named & paths.keys()
    del found["mda_jax.__init__"]
    return found


def test_imports_point_downward_and_never_in_a_circle():
    graph = imports()
    graphlib.TopologicalSorter(graph).prepare()
    for module, imported in graph.items():
        assert [other for other in imported if LEVEL[other.split(".")[1]] > LEVEL[module.split(".")[1]]] == [], module


@pytest.mark.parametrize("heading", ["DMFVAE", "CNNMDA"])
def test_the_manuals_networks_run_and_have_gradients(heading):
    [code] = re.findall(rf"### {heading}\n.*?```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    exec(code, names := {})
    leaves = names["jax"].tree.leaves(names["gradients"])
    assert len(leaves) >= 10 and all(abs(leaf).sum() > 0 for leaf in leaves)
