import importlib
from pathlib import Path

# Odoo runs only the modules that this package holds under a name that starts with "test_".
for _path in sorted(Path(__file__).parent.rglob("test_*.py")):
    _parts = _path.relative_to(Path(__file__).parent).with_suffix("").parts
    globals()["test_" + "_".join(_parts).removeprefix("test_")] = importlib.import_module(".".join((__name__, *_parts)))
