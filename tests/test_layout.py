import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

from odoo.tests import TransactionCase, tagged

ROOT = Path(__file__).parent.parent
# A folder may call itself and those before it. The brain is the features' way into a chat.
FLOORS = ["", "location", "tools", "turns", "changes", "chat", "ai_brain", "canvas", "criteria", "blueprint", "mcp"]
FLOORS += ["keys"]
LOOSE_FILES = {"models": 8, "core": 8, "dev": 6}
# By feature: the words that name it, and the features that are built on it.
LEAVES = {
    r"canvas|n8n_|n8n\.simple|workflow[_.]\w|(?<!=)\"nodes\"": ("canvas", "blueprint"),
    r"criteri|ai\.evaluation": ("criteria", "keys", "blueprint"),  # a blueprint has success criteria
    r"blueprint": ("blueprint",),
}
SOURCE = ("controllers", "core", "data", "models", "security", "static/src", "views")
# Odoo reads one such file for the whole addon. A chart is drawn on HTML's canvas.
FOR_ALL = ("controllers/__init__.py", "models/__init__.py", "data/neutralize.sql", "static/src/lazy/chart/")


def floor_of(path):
    first = path.relative_to(ROOT / "models").with_suffix("").parts[0]
    if first == "res_config_settings":  # a screen for the settings of every floor
        return len(FLOORS)
    return FLOORS.index(first if first in FLOORS else "")


@tagged("post_install", "-at_install", "sam_once")
class TestSourceLayout(TransactionCase):
    def test_calls_through_env_point_one_way(self):
        texts = {path: path.read_text(encoding="utf-8") for path in (ROOT / "models").rglob("*.py")}
        homes = {name: path for path, text in texts.items() for name in re.findall(r'\b_name = "(.+)"', text)}
        calls = [(path, name) for path, text in texts.items() for name in re.findall(r'env\["([\w.]+)"\]', text)]
        own = [(path, name) for path, name in calls if name in homes]
        self.assertGreater(len(own), 100)
        self.assertEqual([(path.name, name) for path, name in own if floor_of(homes[name]) > floor_of(path)], [])

    def test_imports_point_one_way(self):
        for folder, forbidden in (("core", {"odoo", "models", "controllers"}), ("models", {"controllers", "dev"})):
            for path in (ROOT / folder).rglob("*.py"):
                nodes = list(ast.walk(ast.parse(path.read_bytes())))
                modules = [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
                modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
                self.assertFalse({module.partition(".")[0] for module in modules} & forbidden, path)

    def test_the_core_imports_in_no_circle(self):
        imports = {}
        for path in (ROOT / "core").rglob("*.py"):
            imports[path] = set()
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.ImportFrom) and node.level:
                    module = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                    imports[path] |= {
                        one.with_suffix(".py") for one in (module, *(module / n.name for n in node.names))
                    }
        self.assertIn(ROOT / "core" / "flow.py", imports[ROOT / "core" / "paths.py"])
        TopologicalSorter(imports).prepare()

    def test_nothing_below_a_feature_names_it(self):
        paths = [path for folder in SOURCE for path in (ROOT / folder).rglob("*.*") if path.suffix != ".pyc"]
        texts = {str(path.relative_to(ROOT)): path.read_text(encoding="utf-8") for path in paths}
        for words, owners in LEAVES.items():
            naming = [name for name, text in texts.items() if re.search(words, text, re.IGNORECASE)]
            self.assertGreater(len(naming), 10)
            outside = [name for name in naming if not any(owner in name for owner in owners)]
            self.assertEqual([name for name in outside if not name.startswith(FOR_ALL)], [])

    def test_few_files_are_loose(self):
        for folder, limit in LOOSE_FILES.items():
            self.assertLessEqual(len(list((ROOT / folder).glob("[a-z]*.py"))), limit, folder)
