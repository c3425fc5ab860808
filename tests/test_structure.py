"""Imports run one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import olsim
from olsim.cli import COMMANDS

PACKAGE = Path(olsim.__file__).parent
UTILITIES = {"activity", "bundled", "diagnostics"}
LAYERS = [
    "ot",
    "learners",
    "morphology",
    "scenario",
    "suggest",
    "sim",
    "log",
    "experiment",
    "study",
    "report",
    "api",
    "cli",
    "__main__",
]
MAY_IMPORT = {
    **{layer: {*LAYERS[:i], "formats", *UTILITIES} for i, layer in enumerate(LAYERS)},
    "ot": set(),
    "learners": {"ot"},
    "formats": {"ot"},
    "testing": set(LAYERS) - {"cli"},
    **{name: set() for name in UTILITIES},
}
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
    if path != PACKAGE / "__init__.py"
}


def imports(module):
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "olsim":
            for alias in node.names:
                inner = f"{node.module}.{alias.name}".removeprefix("olsim.")
                found.add(inner if inner in MODULES else node.module.removeprefix("olsim."))
        elif isinstance(node, ast.Import):
            found |= {
                a.name.removeprefix("olsim.") for a in node.names if a.name.startswith("olsim.")
            }
    return found & MODULES.keys()


def test_each_layer_imports_only_those_below_it():
    upward = [
        (module, imported)
        for module in MODULES
        for imported in imports(module)
        if imported.split(".")[0] not in {(layer := module.split(".")[0]), *MAY_IMPORT[layer]}
    ]
    assert upward == []


def test_the_log_only_stores():
    drivers = ("scenario", "sim.sweep", "sim.run.simulator", "learners.base", "learners.registry")
    stored = [module for module in MODULES if module.startswith("log.")]
    assert [(m, i) for m in stored for i in imports(m) if i.startswith(drivers)] == []


def test_no_modules_import_each_other():
    order = TopologicalSorter({module: imports(module) for module in MODULES}).static_order()
    assert set(order) == MODULES.keys()


def test_everything_exported_exists():
    assert all(callable(getattr(olsim, name)) for name in olsim.__all__)


def test_every_command_is_in_one_group_of_the_help():
    modules = [name.removeprefix("cli.commands.") for name in MODULES if "cli.commands." in name]
    assert sorted(name for names in COMMANDS.values() for name in names) == sorted(modules)
