"""n8n's packages. Their licence does not let SAM ship them, so the user's own machine fetches them."""

import os
from functools import partial
from pathlib import Path

from .. import home
from ..process import run
from . import programs

CATALOGUE = ("n8n-nodes-base@2.41.1", "@n8n/n8n-nodes-langchain@2.41.1")
CHECKER = "n8n-workflow@2.41.0"
LICENCE = "under n8n's Sustainable Use License"


def catalogue() -> dict[str, str]:
    """The variable that names the folder of the node catalogue's archives."""
    progress = f"Fetching n8n's node catalogue, {LICENCE}"
    folder = home.built(f"n8n-catalogue-{home.digest(CATALOGUE)}", progress, partial(_npm, ("pack", *CATALOGUE), None))
    return {"SAM_N8N_PACKAGES": str(folder)}


def checker() -> dict[str, str]:
    """The variable that names the folder whose ``node_modules`` holds n8n's own workflow checks."""
    programs.require(programs.NPM)
    return {"SAM_N8N_CHECKER": str(installed("n8n-checker", CHECKER, f" for the tests, {LICENCE}"))}


def installed(name: str, package: str, remark: str = "", node: Path | None = None) -> Path:
    """The folder whose ``node_modules`` holds an npm package. ``node`` is the ``bin`` folder of a private Node.js."""
    install = partial(_npm, ("install", "--prefix=.", "--no-audit", "--no-fund", package), node)
    return home.built(f"{name}-{home.digest(package)}", f"Installing {package}{remark}", install)


def _npm(arguments: tuple[str, ...], node: Path | None, folder: Path) -> None:
    npm = node / "npm" if node else programs.require(programs.NPM)
    variables = {**os.environ, "npm_config_cache": str(home.folder("npm")), "npm_config_update_notifier": "false"}
    variables["PATH"] = os.pathsep.join([str(npm.parent), *os.get_exec_path()])
    run([npm, *arguments, "--ignore-scripts", "--loglevel=error"], cwd=folder, env=variables)
