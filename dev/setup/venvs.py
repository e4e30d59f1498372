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
# Some of Odoo's pins use pkg_resources. Later setuptools drop it, and earlier ones do not find today's zope.interface.
SETUPTOOLS = "setuptools>=78,<80"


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

    def build(path: Path) -> None:
        constraints = path / "constraints.txt"
        constraints.write_text(SETUPTOOLS)
        variables = dict.fromkeys(("PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT"), str(constraints))
        create(path, "-r", str(file), **variables)

    name = f"venv-{home.digest(sys.version_info[:2], file.read_text())}"
    folder = home.built(name, f"Installing the libraries of {file} (several minutes)", build) / "bin"
    # The addon's come on top, as for a user, but may move no pin. The browser tests need websocket-client.
    manifest = ast.literal_eval((home.CHECKOUT / "__manifest__.py").read_text(encoding="utf-8"))
    with home.lock(name):
        _install(folder, "-c", str(file), *manifest["external_dependencies"]["python"], "websocket-client", SETUPTOOLS)
    return folder


def tool_venv(*requirements: str) -> Path:
    """The ``bin`` folder of an environment for a tool that a benchmark compares with or drives."""
    key = home.digest(sys.version_info[:2], requirements)
    progress = f"Installing {' '.join(requirements)}"
    return home.built(f"tool-{key}", progress, lambda path: create(path, *requirements)) / "bin"


def create(path: Path, *requirements: str, **exported: str) -> None:
    _require_ensurepip()
    run([sys.executable, "-m", "venv", path], env=_variables())
    _install(path / "bin", *requirements, **exported)


def _install(folder: Path, *requirements: str, **exported: str) -> None:
    run([folder / "python", "-m", "pip", "install", "--no-compile", *requirements], env=_variables() | exported)


def _variables() -> dict[str, str]:
    # pip would take whatever PYTHONPATH offers as already installed.
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def _require_ensurepip() -> None:
    if importlib.util.find_spec("ensurepip"):
        return
    if not programs.can_use_apt():
        raise SetupError("This Python cannot make virtual environments. On Debian: sudo apt-get install python3-venv")
    programs.apt_install("python3-venv")
