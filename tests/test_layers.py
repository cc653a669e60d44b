import re

from tests.support.needs import ROOT

# Each part may import those on later lines, and none on earlier ones.
LAYERS = [
    "__main__ __init__",
    "cli cli_options",
    "hosts",
    "scoring",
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
    "keywords options",
    "output remedies wording errors limits arrays addin_sources",
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts.split()}


def test_imports_run_one_way():
    package = ROOT / "xl_logit"
    upward = [
        f"{path.relative_to(package)} imports {imported}"
        for path in package.rglob("*.py")
        for imported in re.findall(r"from xl_logit(?:\.| import )(\w+)", path.read_text("utf-8"))
        if DEPTH.get(imported, 0) < DEPTH[path.relative_to(package).parts[0].removesuffix(".py")]
    ]
    assert upward == []
