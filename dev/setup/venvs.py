"""Virtual environments, each named after what it holds, so that a changed pin builds a new one."""

import ast
import importlib.util
import os
import sys
from pathlib import Path

from .. import home
from ..process import SetupError, run
from . import programs

REQUIREMENTS = home.CHECKOUT / "dev" / "setup" / "requirements.txt"


def main_venv() -> Path:
    """The ``bin`` folder of the environment that runs Odoo and the linters."""
    key = home.digest(sys.version_info[:2], REQUIREMENTS.read_text())
    progress = "Installing Python libraries (about a minute)"
    return home.built(f"venv-{key}", progress, lambda path: create(path, "-r", str(REQUIREMENTS))) / "bin"


def odoo_venv() -> Path:
    """The main environment, unless SAM_REQUIREMENTS names other versions of Odoo's libraries."""
    if not (chosen := os.environ.get("SAM_REQUIREMENTS")):
        return main_venv()
    file = Path(chosen).expanduser().resolve()
    manifest = ast.literal_eval((home.CHECKOUT / "__manifest__.py").read_text(encoding="utf-8"))
    others = [*manifest["external_dependencies"]["python"], "websocket-client"]  # the last is for browser tests

    def build(path: Path) -> None:
        # Some of Odoo's pins have no wheel, and their setup.py imports pkg_resources, which setuptools has dropped.
        constraints = path / "constraints.txt"
        constraints.write_text("setuptools<81\n")
        variables = dict.fromkeys(("PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT"), str(constraints))
        create(path, "-r", str(file), *others, **variables)

    key = home.digest(sys.version_info[:2], file.read_text(), others)
    return home.built(f"venv-{key}", f"Installing the libraries of {file}", build) / "bin"


def tool_venv(*requirements: str) -> Path:
    """The ``bin`` folder of an environment for a tool that a benchmark compares with or drives."""
    key = home.digest(sys.version_info[:2], requirements)
    progress = f"Installing {' '.join(requirements)}"
    return home.built(f"tool-{key}", progress, lambda path: create(path, *requirements)) / "bin"


def create(path: Path, *requirements: str, **exported: str) -> None:
    _require_ensurepip()
    # pip would take whatever PYTHONPATH offers as already installed.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | exported
    run([sys.executable, "-m", "venv", path], env=variables)
    run([path / "bin" / "python", "-m", "pip", "install", "--no-compile", *requirements], env=variables)


def _require_ensurepip() -> None:
    if importlib.util.find_spec("ensurepip"):
        return
    if not programs.can_use_apt():
        raise SetupError("This Python cannot make virtual environments. On Debian: sudo apt-get install python3-venv")
    programs.apt_install("python3-venv")
