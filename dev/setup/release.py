"""The releases, from git history, for the upgrade check."""

from functools import partial
from pathlib import Path

from .. import home
from ..process import SetupError, run

COMMIT = "c280ce2"
SECOND_COMMIT = "7b9831a"


def addons_path(commit: str = COMMIT) -> Path:
    return home.built(f"release-{commit}", f"Unpacking the release {commit}", partial(_unpack, commit))


def _unpack(commit: str, folder: Path) -> None:
    archive = folder / "release.tar"
    try:
        run(["git", "archive", f"--prefix={home.ADDON}/", f"--output={archive}", commit], cwd=home.CHECKOUT)
    except SetupError as error:
        raise SetupError(f"{error}\nThis needs the commit {commit}. Try: git fetch --unshallow") from error
    run(["tar", "-xf", archive, "-C", folder])
    archive.unlink()
