import importlib
import pkgutil

# Odoo runs only the modules imported here, so a forgotten import would silently drop a file's tests.
for _module in pkgutil.iter_modules(__path__):
    if _module.name.startswith("test_"):
        importlib.import_module(f"{__name__}.{_module.name}")
