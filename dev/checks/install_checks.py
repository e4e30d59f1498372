"""``./sam test install``: each way to install the addon works, and so do update and uninstall."""

import os
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from .. import home
from ..process import SetupError, run, say, show
from ..setup import databases, instance, release
from ..setup.instance import Instance
from . import upgrade
from .probing import expect_quiet, probe
from .testing import report

PRODUCTION = databases.Template("no business app and no demo data", databases.BARE.modules, demo_data=False)


def check() -> int:
    instance.forget_model()
    checks = {
        "a built wheel": _wheel,
        "pip install from git": _git_url,
        "a clone in an addons path": _clone,
        "install, update and uninstall": _life_cycle,
        f"an upgrade from {release.COMMIT}": upgrade.check,
        f"an upgrade from {release.SECOND_COMMIT}": upgrade.check_second,
    }
    failures = []
    with instance.prepared() as odoo:
        for name, run_check in checks.items():
            say(f"Checking {name}")
            with tempfile.TemporaryDirectory(dir=home.root()) as folder:
                try:
                    run_check(odoo, Path(folder))
                except SetupError as error:
                    show(str(error))
                    failures.append(name)
    return report(len(checks) - len(failures), failures)


def _wheel(odoo: Instance, folder: Path) -> None:
    run([odoo.bin / "python", "-m", "pip", "wheel", "--no-deps", f"--wheel-dir={folder}", _snapshot(folder)])
    _pip_install(odoo, folder, str(next(folder.glob("*.whl"))))


def _git_url(odoo: Instance, folder: Path) -> None:
    _pip_install(odoo, folder, f"git+{_snapshot(folder).as_uri()}")


def _clone(odoo: Instance, folder: Path) -> None:
    addons = folder / "addons"
    run(["git", "clone", _snapshot(folder), addons / home.ADDON])
    _try_out(replace(odoo, exported={"ODOO_ADDONS_PATH": str(addons)}), addons, folder)


def _life_cycle(odoo: Instance, _folder: Path) -> None:
    with databases.scratch(odoo, databases.template(odoo, databases.APPS)) as database:
        expect_quiet(odoo.load(database, f"--init={home.ADDON}", "--with-demo"))
        probe(odoo, database, "use")
        expect_quiet(odoo.load(database, f"--update={home.ADDON}"))
        for name in ("kept_everything", "uninstall", "left_nothing"):
            probe(odoo, database, name)
        # Now over the row that saving Settings has left.
        expect_quiet(odoo.load(database, f"--init={home.ADDON}"))


def _snapshot(folder: Path) -> Path:
    """A repository that holds the working tree, uncommitted changes included, under a name that is not the addon's."""
    repository = folder / "snapshot"
    shutil.copytree(home.CHECKOUT, repository, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache"))
    git = ["git", "-c", "user.name=sam", "-c", "user.email=sam@localhost", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "--all"], ["commit", "--no-verify", "--message=Snapshot"]):
        run([*git, *step], cwd=repository, env=instance.without(os.environ, ("GIT_",)))
    return repository


def _pip_install(odoo: Instance, folder: Path, requirement: str) -> None:
    """Install into a new environment that borrows Odoo's libraries, and has no addons path to the checkout."""
    venv = folder / "venv"
    libraries = Path("lib", f"python{sys.version_info.major}.{sys.version_info.minor}", "site-packages")
    run([odoo.bin / "python", "-m", "venv", "--without-pip", venv])
    (venv / libraries / "odoo-libraries.pth").write_text(str(odoo.bin.parent / libraries))
    run([venv / "bin" / "python", "-m", "pip", "install", requirement])
    addon = venv / libraries / "odoo" / "addons" / home.ADDON
    if extra := [name for name in ("dev", "docs", "sam", ".ci") if (addon / name).exists()]:
        raise SetupError(f"The package must not hold {', '.join(extra)}.")
    _try_out(replace(odoo, bin=venv / "bin", exported={"ODOO_ADDONS_PATH": ""}), addon, folder)


def _try_out(odoo: Instance, expected: Path, folder: Path) -> None:
    with databases.scratch(odoo, databases.template(odoo, PRODUCTION)) as database:
        expect_quiet(odoo.load(database, f"--init={home.ADDON}"))
        probe(odoo, database, "works", str(expected), str(folder / "snapshot"))
