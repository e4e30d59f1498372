"""Virtual environments, each named after what it holds, so that a changed pin builds a new one."""

import importlib.util
import os
import sys
from pathlib import Path

from .. import home
from ..process import SetupError, run
from . import programs

REQUIREMENTS = home.CHECKOUT / "dev" / "setup" / "requirements.txt"
# What the addon and Odoo's browser tests need besides Odoo's own requirements.
BESIDE_ODOO = ("markdown-it-py", "openai", "pydantic", "rapidfuzz", "sqlglot", "websocket-client")


def main_venv() -> Path:
    """The ``bin`` folder of the environment that runs Odoo and the linters."""
    key = home.digest(sys.version_info[:2], REQUIREMENTS.read_text())
    progress = "Installing Python libraries (about a minute)"
    return home.built(f"venv-{key}", progress, lambda path: create(path, "-r", str(REQUIREMENTS))) / "bin"


def odoo_venv() -> Path:
    """The main environment, unless SAM_REQUIREMENTS names other versions of Odoo's libraries."""
    if chosen := os.environ.get("SAM_REQUIREMENTS"):
        file = Path(chosen).expanduser().resolve()
        key = home.digest(sys.version_info[:2], file.read_text(), BESIDE_ODOO)
        progress = f"Installing the libraries of {file}"
        return home.built(f"venv-{key}", progress, lambda path: create(path, "-r", str(file), *BESIDE_ODOO)) / "bin"
    return main_venv()


def tool_venv(*requirements: str) -> Path:
    """The ``bin`` folder of an environment for a tool that a benchmark compares with or drives."""
    key = home.digest(sys.version_info[:2], requirements)
    progress = f"Installing {' '.join(requirements)}"
    return home.built(f"tool-{key}", progress, lambda path: create(path, *requirements)) / "bin"


def create(path: Path, *requirements: str) -> None:
    _require_ensurepip()
    # pip would take whatever PYTHONPATH offers as already installed.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    run([sys.executable, "-m", "venv", path], env=variables)
    run([path / "bin" / "python", "-m", "pip", "install", "--no-compile", *requirements], env=variables)


def _require_ensurepip() -> None:
    if importlib.util.find_spec("ensurepip"):
        return
    if not programs.can_use_apt():
        raise SetupError("This Python cannot make virtual environments. On Debian: sudo apt-get install python3-venv")
    programs.apt_install("python3-venv")
