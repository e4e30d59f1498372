"""``./sam lint``: ruff on everything, then pylint-odoo and mypy on the source."""

import os

from .. import home
from ..process import say, spawn
from ..setup import odoo_source, venvs


def lint() -> int:
    venv, addons = venvs.main_venv(), home.addons_path()
    settings = str(home.CHECKOUT / "pyproject.toml")
    addon = str(addons / home.ADDON)
    variables = {
        **os.environ,
        "MYPYPATH": os.pathsep.join([str(addons), str(odoo_source.find())]),
        "MYPY_CACHE_DIR": str(home.checkout_folder("mypy")),
        "PYLINTHOME": str(home.checkout_folder("pylint")),
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(home.folder("pycache")),
        "RUFF_NO_CACHE": "true",
    }
    # pylint and mypy name a package after its folder, so they reach the checkout through its link.
    checks = {
        "ruff check": (home.CHECKOUT, ["ruff", "check", "--quiet", "--output-format=concise"]),
        "ruff format": (home.CHECKOUT, ["ruff", "format", "--quiet", "--check", "--output-format=concise"]),
        "pylint-odoo": (addons, ["pylint", f"--rcfile={settings}", addon]),
        "mypy": (addons, ["mypy", f"--config-file={settings}", f"--package={home.ADDON}"]),
    }
    failed = []
    for name, (folder, command) in checks.items():
        say(name)
        with spawn([venv / "python", "-m", *command], cwd=folder, env=variables) as process:
            failed += [name] if process.wait() else []
    say(f"Failed: {', '.join(failed)}" if failed else "All checks passed")
    return 1 if failed else 0
