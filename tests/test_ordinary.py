"""SAM is an ordinary addon: it sets no signal, and replaces no part of Odoo or of a library."""

import ast
import inspect
import re
from pathlib import Path

from odoo.tests import TransactionCase, tagged

ROOT = Path(__file__).parent.parent
FOLDERS = ("controllers", "core", "migrations", "models")
FORBIDDEN_MODULES = {"signal", "ctypes", "gevent", "greenlet", "unittest"}
# Where a library's objects come from when they are not imported.
ROADS_TO_A_CLASS = {"__class__", "__dict__", "registry", "pool", "_fields", "cr", "_cr"}
# docs/architecture.md gives the reason for each.
EXCEPTIONS = {
    "request.httprequest.max_content_length": "max_content_length",
    "vars(threading.current_thread()).setdefault": "query_hooks",
    "setattr(self.draft.sections, ...)": None,  # SAM's own object
}
# The ORM itself calls these, always in one way.
FIXED_SIGNATURES = {"create", "write", "unlink", "get_values", "set_values", "_register_hook", "_compute_display_name"}


def patches_in(source):
    """What the source does that could change Odoo or a library."""
    nodes = list(ast.walk(ast.parse(source)))
    foreign, functions = set(), set()
    for node in nodes:
        if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level):
            foreign |= {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
            modules = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
            yield from (name for name in modules if name.partition(".")[0] in FORBIDDEN_MODULES)
        elif isinstance(node, ast.FunctionDef):
            functions.add(node.name)
    for node in nodes:
        if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load) and is_foreign(node.value, foreign):
            yield ast.unparse(node)
        elif isinstance(node, ast.Assign) and is_a_function(node.value, functions):
            # A method of an object that a library has handed over.
            yield from (ast.unparse(target) for target in node.targets if is_on_another_object(target))
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in ("setattr", "delattr"):
            yield f"{node.func.id}({ast.unparse(node.args[0])}, ...)"
        elif writes_into_vars(node):
            yield ast.unparse(node)


def is_foreign(owner, imported):
    while isinstance(owner, ast.Attribute | ast.Subscript | ast.Call):
        if getattr(owner, "attr", None) in ROADS_TO_A_CLASS:
            return True
        owner = owner.func if isinstance(owner, ast.Call) else owner.value
    return getattr(owner, "id", None) in {*imported, *ROADS_TO_A_CLASS, "type"}


def is_a_function(value, functions):
    if isinstance(value, ast.Call):
        return ast.unparse(value.func) == "partial"
    return isinstance(value, ast.Lambda) or getattr(value, "id", None) in functions


def is_on_another_object(target):
    return isinstance(target, ast.Attribute) and ast.unparse(target.value) not in ("self", "turn")


def writes_into_vars(node):
    is_method = isinstance(node, ast.Attribute) and node.attr in ("setdefault", "update")
    is_item = isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load)
    return (is_method or is_item) and bool(re.fullmatch(r"vars\(.*\)|.*\.__dict__", ast.unparse(node.value)))


@tagged("post_install", "-at_install", "sam_once")
class TestOrdinaryAddon(TransactionCase):
    def test_the_source_patches_nothing(self):
        paths = [*ROOT.glob("*.py"), *(path for folder in FOLDERS for path in (ROOT / folder).rglob("*.py"))]
        self.assertEqual({patch for path in paths for patch in patches_in(path.read_bytes())}, set(EXCEPTIONS))
        page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
        for name in filter(None, EXCEPTIONS.values()):
            self.assertIn(f"`{name}`", page)

    def test_each_kind_of_patch_is_noticed(self):
        for source in (
            "import signal",
            "from ctypes import pythonapi",
            "from odoo import http\nhttp.Request._serve_db = wrap(http.Request._serve_db)",
            "import odoo.orm.model_classes as classes\ndel classes.add_to_registry",
            "setattr(currencies, name, method)",
            "self.env.registry['res.currency']._get_rates = rates",
            "type(record).write = write",
            "env.cr.commit = nothing",
            "response.iter_bytes = partial(metered, response.iter_bytes)",
            "def read(): pass\nstream.read = read",
            "vars(thread)['hooks'] = []",
        ):
            with self.subTest(source):
                self.assertTrue(list(patches_in(source)))

    def test_an_override_of_odoo_passes_unknown_arguments_on(self):
        overrides = {}
        for model in self.registry.values():
            ours = [base for base in model.__mro__ if base.__module__.startswith("odoo.addons.ai_sam_base.")]
            theirs = {name for base in model.__mro__ if ours and base not in ours for name in vars(base)}
            for base in ours:
                methods = {name: value for name, value in vars(base).items() if inspect.isfunction(value)}
                overrides |= {methods[name].__qualname__: methods[name] for name in methods.keys() & theirs}
        self.assertIn("IrSequence._next", overrides)
        for name, method in overrides.items():
            if method.__name__ not in FIXED_SIGNATURES:
                with self.subTest(name):
                    kinds = {parameter.kind for parameter in inspect.signature(method).parameters.values()}
                    self.assertLessEqual({inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD}, kinds)
