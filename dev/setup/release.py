"""The last release, from git history: for the upgrade check, and for benchmarks to run beside today's code."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from .. import home
from ..process import SetupError, run
from . import databases, instance

COMMIT = "c280ce2"


def addons_path() -> Path:
    return home.built(f"release-{COMMIT}", f"Unpacking the release {COMMIT}", _unpack)


@contextmanager
def database() -> Iterator[str]:
    """A throw-away database with the business apps, the release and its demo data."""
    with instance.prepared() as odoo, databases.scratch(odoo, databases.template(odoo, databases.APPS)) as name:
        released = replace(odoo, exported={"ODOO_ADDONS_PATH": str(addons_path())})
        released.load(name, f"--init={home.ADDON}", "--with-demo")
        yield name


def _unpack(folder: Path) -> None:
    archive = folder / "release.tar"
    try:
        run(["git", "archive", f"--prefix={home.ADDON}/", f"--output={archive}", COMMIT], cwd=home.CHECKOUT)
    except SetupError as error:
        raise SetupError(f"{error}\nThis needs the commit {COMMIT}. Try: git fetch --unshallow") from error
    run(["tar", "-xf", archive, "-C", folder])
    archive.unlink()
