"""The releases, from git history: for the upgrade check, and for benchmarks to run beside today's code."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from .. import home
from ..process import SetupError, run
from . import databases, instance

COMMIT = "c280ce2"
SECOND_COMMIT = "7b9831a"


def addons_path(commit: str = COMMIT) -> Path:
    return home.built(f"release-{commit}", f"Unpacking the release {commit}", partial(_unpack, commit))


@contextmanager
def database() -> Iterator[str]:
    """A throw-away database with the business apps, the release and its demo data."""
    with instance.prepared() as odoo, databases.scratch(odoo, databases.template(odoo, databases.APPS)) as name:
        released = replace(odoo, exported={"ODOO_ADDONS_PATH": str(addons_path())})
        released.load(name, f"--init={home.ADDON}", "--with-demo")
        yield name


def _unpack(commit: str, folder: Path) -> None:
    archive = folder / "release.tar"
    try:
        run(["git", "archive", f"--prefix={home.ADDON}/", f"--output={archive}", commit], cwd=home.CHECKOUT)
    except SetupError as error:
        raise SetupError(f"{error}\nThis needs the commit {commit}. Try: git fetch --unshallow") from error
    run(["tar", "-xf", archive, "-C", folder])
    archive.unlink()
