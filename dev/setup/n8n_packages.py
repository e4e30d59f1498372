"""n8n's packages. Their licence does not let SAM ship them, so the user's own machine fetches them."""

import os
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
    folder = home.built(
        f"n8n-catalogue-{home.digest(CATALOGUE)}", progress, lambda path: npm_in(path, "pack", *CATALOGUE)
    )
    return {"SAM_N8N_PACKAGES": str(folder)}


def checker() -> dict[str, str]:
    """The variable that names the folder whose ``node_modules`` holds n8n's own workflow checks."""
    programs.require(programs.NPM)
    install = ("install", "--prefix=.", "--no-audit", "--no-fund", CHECKER)
    progress = f"Installing {CHECKER} for the tests, {LICENCE}"
    folder = home.built(f"n8n-checker-{home.digest(CHECKER)}", progress, lambda path: npm_in(path, *install))
    return {"SAM_N8N_CHECKER": str(folder)}


def npm_in(folder: Path, *arguments: str) -> None:
    npm = programs.require(programs.NPM)
    variables = {**os.environ, "npm_config_cache": str(home.folder("npm")), "npm_config_update_notifier": "false"}
    run([npm, *arguments, "--ignore-scripts", "--loglevel=error"], cwd=folder, env=variables)
