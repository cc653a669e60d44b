import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from itertools import chain

import pytest

from tests.support.needs import ROOT

PACKAGE = ROOT / "xl_logit"
# In each package, a part may import those on later lines, and none on earlier ones.
LAYERS = {
    (): [
        "__main__ __init__",
        "cli cli_options",
        "hosts",
        "scoring csv_output exporting",
        "workbooks",
        "udf_examples",
        "udfs",
        "functions",
        "api evaluation",
        "explain",
        "model",
        "data",
        "terms",
        "reading",
        "stats",
        "keywords options coded",
        "output remedies wording errors limits arrays addin_sources",
    ],
    ("workbooks",): ["templates report", "odds_ratios", "prediction evaluation", "*", "kit"],
}


def module_at(names):
    """The longest start of a dotted name that is a module, as the parts of its path."""
    while not (path := PACKAGE.joinpath(*names)).is_dir():
        if path.with_suffix(".py").is_file():
            return tuple(names)
        names = names[:-1]
    return (*names, "__init__")


def imported_by(source):
    """Wherever the import stands, and however it is written."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "imports are absolute"
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for first, *rest in (f"{start}{alias.name}".split(".") for alias in node.names):
                if first == "xl_logit":
                    yield module_at(rest)


IMPORTS = {
    path.relative_to(PACKAGE).with_suffix("").parts: set(imported_by(path.read_text("utf-8")))
    for path in PACKAGE.rglob("*.py")
}


def between_parts_of(package):
    depth, uses = len(package), defaultdict(set)
    for module, imported in IMPORTS.items():
        for other in imported:
            if module[:depth] == other[:depth] == package and module[depth] != other[depth]:
                uses[module[depth]].add(other[depth])
    return uses


def test_every_way_of_importing_is_seen():
    source = "import xl_logit\ndef late():\n from xl_logit.stats import roc, nothing_of_its_own"
    assert set(imported_by(source)) == {("__init__",), ("stats", "roc"), ("stats", "__init__")}


@pytest.mark.parametrize("package", LAYERS)
def test_imports_run_down_the_layers(package):
    depths = {part: depth for depth, line in enumerate(LAYERS[package]) for part in line.split()}
    upward = [
        f"{part} imports {other}"
        for part, others in between_parts_of(package).items()
        for other in others
        if depths.get(other, depths.get("*")) < depths.get(part, depths.get("*"))
    ]
    assert upward == []


@pytest.mark.parametrize("package", sorted({module[:-1] for module in IMPORTS}), ids=".".join)
def test_no_package_has_a_circle_of_imports(package):
    uses = between_parts_of(package)
    assert set(TopologicalSorter(uses).static_order()) == {*uses, *chain(*uses.values())}


def test_no_class_name_has_two_meanings():
    homes = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(path.name)
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}
